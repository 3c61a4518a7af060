#include "evaluate/program_reference_speed.h"
#include "course/assignment.h"
#include "course/program_files.h"
#include "evaluate/program_build.h"
#include "evaluate/program_measurement.h"
#include "evaluate/replay_instance.h"
#include "evaluate/state.h"
#include "evaluate/timing.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/replay.h"
#include "util/error.h"

#define UNTIMED_HINT "; use 'basis: forecast' for this assignment"

static bool measure_variant(const Assignment *assignment, const char *variant,
                            const ProgramRun *run, const char *secret, RunMeasurement measurement,
                            GError **error)
{
    g_autoptr(Sources) sources = program_load_variant(assignment, variant, error);
    if (!sources)
        return false;
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(ProgramBuild) build = program_build_new(assignment, sources, findings, error);
    const ProgramRunOptions options = program_make_run_options(
        assignment, run, assignment_get_profiled_case(assignment)->role, secret);
    g_autoptr(ProgramResult) result =
        build ? program_measure_case(build, &options, measurement, error) : NULL;
    const Finding *finding = findings_get_first_fatal_error(result ? result->findings : findings,
                                                            options.settings.tolerated_kinds);
    if (finding)
        return error_set(error, ERROR_COURSE, "the %s fails the case '%s': %s", variant, run->name,
                         finding->message);
    return result &&
           (run->exit_status == ANY_EXIT_STATUS || result->exit_status == run->exit_status ||
            error_set(error, ERROR_COURSE, "the %s exits with status %d in the case '%s'", variant,
                      result->exit_status, run->name));
}

bool program_forecast_reference(const Assignment *assignment, const char *variant,
                                ReferenceCost *cost, GError **error)
{
    if (!program_profile_is_marked(assignment) ||
        (assignment->performance_marks <= 0 && !program_has_variant(assignment, variant)))
        return true;
    const ProgramRun *run = assignment_get_profiled_case(assignment)->run;
    g_autoptr(ProgramProfile) profile = program_profile_new_for_assignment(assignment, NULL);
    if (!measure_variant(assignment, variant, run, NULL, (RunMeasurement){profile}, error))
        return false;
    g_autoptr(ProfileSummary) summary = program_profile_summarize(profile, NULL);
    const ProfileTotals *totals = summary->totals;
    if (!totals)
        return error_set(error, ERROR_COURSE,
                         "the %s takes too long to profile; make the case '%s' smaller", variant,
                         run->name);
    *cost = (ReferenceCost){true,
                            profile_summary_get_seconds(summary),
                            totals->active_lanes,
                            totals->program.flops,
                            totals->data_sectors,
                            totals->program.total_seconds};
    return true;
}

const ProgramRun *program_get_timed_run(const Assignment *assignment, const DeviceInfo *device)
{
    const Case *test = assignment_get_timed_case(assignment);
    return test->gpu_run && !device->is_cpu ? test->gpu_run : test->run;
}

static Replay *record_variant(const Evaluator *evaluator, const char *variant, GError **error)
{
    const Assignment *assignment = evaluator->assignment;
    g_autoptr(Replay) replay = replay_new();
    if (!measure_variant(assignment, variant, program_get_timed_run(assignment, evaluator->device),
                         evaluator->secret, (RunMeasurement){.replay = replay}, error))
        return NULL;
    const char *obstacle = replay_find_obstacle(replay);
    if (obstacle)
        error_set(error, ERROR_COURSE, "the %s cannot be timed, because %s" UNTIMED_HINT, variant,
                  obstacle);
    return obstacle ? NULL : g_steal_pointer(&replay);
}

// The first run warms the programs up.
static bool load_variant(ReplayInstance *instance, const char *variant, GError **error)
{
    g_autoptr(GError) cause = NULL;
    double seconds;
    ExecutorOutcome outcome = replay_instance_load(instance, &cause);
    if (outcome == EXECUTOR_OK)
        outcome = replay_instance_run(instance, true, &seconds, &cause);
    return outcome == EXECUTOR_OK ||
           error_set(error, outcome == EXECUTOR_INTERNAL_ERROR ? ERROR_DEVICE : ERROR_COURSE,
                     "the %s cannot be timed: %s%s", variant, cause->message,
                     outcome == EXECUTOR_INTERNAL_ERROR ? "" : UNTIMED_HINT);
}

ReplayInstance *program_load_solution(Evaluator *evaluator, GError **error)
{
    if (!evaluator->solution_replay) {
        Replay *replay = record_variant(evaluator, "solution", error);
        if (!replay)
            return NULL;
        evaluator->solution_replay = replay_instance_new(replay, evaluator->device);
    }
    ReplayInstance *instance = evaluator->solution_replay;
    return replay_instance_get_device(instance) || load_variant(instance, "solution", error)
               ? instance
               : NULL;
}

bool program_calibrate(Evaluator *evaluator, ReferenceTimings *timings, GError **error)
{
    ReplayInstance *solution = program_load_solution(evaluator, error);
    Replay *replay = solution ? record_variant(evaluator, "baseline", error) : NULL;
    g_autoptr(ReplayInstance) baseline =
        replay ? replay_instance_new(replay, evaluator->device) : NULL;
    if (!baseline || !load_variant(baseline, "baseline", error))
        return false;
    Timing timing;
    if (timing_measure_replays((ReplayInstance *const[]){baseline, solution}, true, &timing,
                               error) == EXECUTOR_OK)
        return timing_to_reference(&timing, evaluator->device, timings, error);
    g_prefix_error(error,
                   "the %s fails the timed case: ", timing.failed_index ? "solution" : "baseline");
    return false;
}
