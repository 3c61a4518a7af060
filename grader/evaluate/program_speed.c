#include "evaluate/program_speed.h"
#include "course/assignment.h"
#include "course/program_files.h"
#include "evaluate/program_measurement.h"
#include "evaluate/program_reference_speed.h"
#include "evaluate/program_timing.h"
#include "evaluate/state.h"
#include "model/profile_summary.h"
#include "model/replay.h"
#include "profile/program_profile.h"

struct ProgramSpeed {
    Evaluation *evaluation;
    const Case *profiled_case;
    ProgramProfile *profile;     // NULL in a partial evaluation
    const ProgramRun *timed_run; // NULL unless the evaluation times it
    Replay *replay;              // of `timed_run`
};

ProgramSpeed *program_speed_new(Evaluation *evaluation)
{
    const Assignment *assignment = evaluation->evaluator->assignment;
    const Case *test = assignment_get_profiled_case(assignment);
    ProgramSpeed *speed = g_new(ProgramSpeed, 1);
    *speed = (ProgramSpeed){evaluation, test};
    if (!evaluation_is_partial(evaluation))
        speed->profile =
            program_profile_new_for_assignment(assignment, evaluation->evaluator->secret);
    if (test->role == CASE_TIMED && program_timing_is_needed(evaluation)) {
        speed->timed_run = program_get_timed_run(assignment, evaluation->device);
        speed->replay = replay_new();
    }
    return speed;
}

void program_speed_free(ProgramSpeed *speed)
{
    g_clear_pointer(&speed->profile, program_profile_free);
    g_clear_pointer(&speed->replay, replay_free);
    g_free(speed);
}

RunMeasurement program_speed_get_measurement(const ProgramSpeed *speed, const ProgramRun *run)
{
    // A failed public case already rules out marks for speed and from rules.
    const GPtrArray *case_results = speed->evaluation->case_results;
    for (guint i = 0; i < case_results->len; i++) {
        const CaseResult *result = case_results->pdata[i];
        if (result->test->role == CASE_PUBLIC && result->verdict == VERDICT_FAILED)
            return (RunMeasurement){};
    }
    return (RunMeasurement){run == speed->profiled_case->run ? speed->profile : NULL,
                            run == speed->timed_run ? speed->replay : NULL};
}

// Returns NULL unless the profiled case and the public cases have passed.
static CaseResult *find_passed_result(const ProgramSpeed *speed)
{
    CaseResult *result = evaluation_find_profiled_result(speed->evaluation);
    return result && result->test == speed->profiled_case ? result : NULL;
}

const ProgramRun *program_speed_get_gpu_run(const ProgramSpeed *speed)
{
    return speed->timed_run != speed->profiled_case->run && find_passed_result(speed)
               ? speed->timed_run
               : NULL;
}

// A kit has neither the secret data nor the secret sample, and must get the same profile. So a
// public run replaces the checked one, unless the program does less work there.
static bool replace_with_public_profile(ProgramSpeed *speed, const ProgramBuild *build,
                                        GError **error)
{
    const Assignment *assignment = build->assignment;
    const Case *test = speed->profiled_case;
    const char *secret = speed->evaluation->evaluator->secret;
    const bool has_secret_clock =
        test->role != CASE_PUBLIC && program_get_clock(assignment, test->run, secret) !=
                                         program_get_clock(assignment, test->run, NULL);
    const bool has_secret_sample =
        program_profile_is_marked(assignment) && program_profile_is_sampled(speed->profile);
    if (!secret || !(has_secret_clock || has_secret_sample))
        return true;
    g_autoptr(ProgramProfile) profile = program_profile_new_for_assignment(assignment, NULL);
    const ProgramRunOptions options =
        program_make_run_options(assignment, test->run, test->role, NULL);
    g_autoptr(ProgramResult) result =
        program_measure_case(build, &options, (RunMeasurement){profile}, error);
    if (result && !program_profile_exceeds(speed->profile, profile)) {
        program_profile_free(speed->profile);
        speed->profile = g_steal_pointer(&profile);
    }
    return result != NULL;
}

static const char *find_source_path(const void *build, const char *file)
{
    return program_build_find_source_path(build, file);
}

bool program_speed_finish(ProgramSpeed *speed, const ProgramBuild *build, GError **error)
{
    Evaluation *evaluation = speed->evaluation;
    CaseResult *result = find_passed_result(speed);
    if (result && speed->profile) {
        if (!replace_with_public_profile(speed, build, error))
            return false;
        program_profile_rename_files(speed->profile, find_source_path, build);
        evaluation->profile = program_profile_summarize(speed->profile, build->sources);
    }
    if (result && speed->replay &&
        !program_timing_run(evaluation, g_steal_pointer(&speed->replay), result, error))
        return false;
    if (!find_passed_result(speed))
        g_clear_pointer(&evaluation->profile, profile_summary_unref);
    return true;
}
