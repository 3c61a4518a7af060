#include "evaluate/program_timing.h"
#include "course/assignment.h"
#include "evaluate/emulator.h"
#include "evaluate/measure.h"
#include "evaluate/program_reference_speed.h"
#include "evaluate/replay_instance.h"
#include "evaluate/state.h"
#include "evaluate/timing.h"
#include "model/finding.h"
#include "model/replay.h"
#include "util/error.h"

#define MAX_ATTEMPTS 2 // the host can cause a crash, so a failure is retried once

bool program_timing_is_needed(const Evaluation *evaluation)
{
    const Evaluator *evaluator = evaluation->evaluator;
    const bool has_gpu = !evaluation->device->is_cpu;
    return !evaluation->options->skip_speed && !evaluation->options->defers_timing &&
           !evaluation->options->only_public && (evaluator->secret || has_gpu) &&
           assignment_get_basis(evaluator->assignment, has_gpu) == BASIS_TIMED;
}

// `reason` must not depend on the case's data, since students read it.
static void report_untimed(Evaluation *evaluation, CaseResult *case_result, const char *reason)
{
    const Evaluator *evaluator = evaluation->evaluator;
    const char *device_name = evaluator->given_device->name;
    if (evaluator->secret && evaluator->assignment->basis == BASIS_TIMED) {
        case_result->verdict = VERDICT_REVIEW;
        findings_add(case_result->findings, FINDING_UNSUPPORTED,
                     "speed is marked by measured time, and the program cannot be timed on %s, "
                     "because %s",
                     device_name, reason)
            ->hint = g_strdup("with 'basis: auto', such a program is marked by its forecast");
        return;
    }
    evaluation->is_untimed = true;
    findings_add(evaluation->findings, FINDING_TIMING,
                 "the program cannot be timed on %s, because %s; its speed is forecast instead",
                 device_name, reason)
        ->is_note = true;
}

// Without the reference, no marks depend on the time.
static bool report_failure(Evaluation *evaluation, CaseResult *case_result, const GError *cause,
                           GError **error)
{
    if (!evaluation_check_device_health(evaluation, error))
        return false;
    Finding *finding = findings_add(case_result->findings, FINDING_DEVICE_DISAGREES,
                                    "the launches pass on the sanitizer, but not on %s: %s",
                                    evaluation->device->name, cause->message);
    finding->hint = g_strdup("look for undefined behaviour, or for a result that depends on the "
                             "order of atomics or on rounding");
    finding->is_note = !evaluation->evaluator->secret;
    if (!finding->is_note)
        case_result->verdict = VERDICT_REVIEW;
    return true;
}

static ExecutorOutcome time_against_solution(Evaluation *evaluation, ReplayInstance *student,
                                             GError **error)
{
    Evaluator *evaluator = evaluation->evaluator;
    ReplayInstance *solution = NULL;
    if (evaluator->secret && !(solution = program_load_solution(evaluator, error)))
        return EXECUTOR_INTERNAL_ERROR;
    double warm_up_seconds;
    Timing timing = {};
    ExecutorOutcome outcome =
        replay_instance_get_device(student) ? EXECUTOR_OK : replay_instance_load(student, error);
    if (outcome == EXECUTOR_OK)
        outcome = replay_instance_run(student, true, &warm_up_seconds, error);
    if (outcome == EXECUTOR_OK)
        outcome = timing_measure_replays((ReplayInstance *const[]){student, solution},
                                         solution != NULL, &timing, error);
    if (outcome == EXECUTOR_OK) {
        evaluation->timing = timing_summarize(&timing, solution != NULL);
    } else if (timing.failed_index > 0) {
        g_prefix_error(error, "the solution fails the timed case: ");
        return EXECUTOR_INTERNAL_ERROR;
    }
    return outcome;
}

static bool add_measurement(const Evaluation *evaluation, const ReplayInstance *student,
                            GError **error)
{
    ProfileSummary *profile = evaluation->profile;
    if (!profile || evaluation->device->is_cpu)
        return true;
    if (!measure_describe(profile, replay_instance_get_device(student), evaluation->timing.seconds,
                          error))
        return false;
    profile->measurement->transfer_seconds = replay_instance_get_transfer_seconds(student);
    return true;
}

// The public and timed cases have passed, so any error in them is a tolerated one.
static bool has_tolerated_error(const Evaluation *evaluation)
{
    for (guint i = 0; i < evaluation->case_results->len; i++) {
        const CaseResult *result = evaluation->case_results->pdata[i];
        if (result->test->role != CASE_HIDDEN && findings_have_error(result->findings))
            return true;
    }
    return false;
}

bool program_timing_run(Evaluation *evaluation, Replay *replay, CaseResult *case_result,
                        GError **error)
{
    g_autoptr(ReplayInstance) student = replay_instance_new(replay, evaluation->device);
    if (has_tolerated_error(evaluation))
        return true;
    const char *obstacle = device_is_emulator(evaluation->device) ? "CUDA cannot run there"
                                                                  : replay_find_obstacle(replay);
    g_autoptr(GError) cause = NULL;
    ExecutorOutcome outcome = obstacle ? EXECUTOR_FAILED : replay_instance_load(student, &cause);
    if (outcome == EXECUTOR_FAILED || outcome == EXECUTOR_TIMED_OUT) {
        if (!obstacle && !evaluation_check_device_health(evaluation, error))
            return false;
        g_debug("the replay did not load: %s", obstacle ? obstacle : cause->message);
        report_untimed(evaluation, case_result,
                       obstacle ? obstacle
                                : "the device cannot build its kernels or allocate its memory");
        return true;
    }
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && outcome != EXECUTOR_INTERNAL_ERROR;
         attempt++) {
        g_clear_error(&cause);
        outcome = time_against_solution(evaluation, student, &cause);
        if (outcome == EXECUTOR_OK)
            return add_measurement(evaluation, student, error);
    }
    if (outcome != EXECUTOR_INTERNAL_ERROR)
        return report_failure(evaluation, case_result, cause, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}
