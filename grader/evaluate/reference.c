#include "evaluate/reference.h"
#include "course/assignment.h"
#include "course/timings.h"
#include "evaluate/evaluator.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/program_reference_speed.h"
#include "evaluate/state.h"
#include "evaluate/timing.h"
#include "executor/command.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "model/calibration.h"
#include "model/finding.h"
#include "model/plan.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "util/error.h"

bool reference_is_clean(const GPtrArray *findings, GError **error)
{
    const Finding *first = findings->len ? findings->pdata[0] : NULL;
    return !first || error_set(error, ERROR_COURSE, "%s", first->message);
}

Submission *reference_compile(const Evaluator *evaluator, const char *path,
                              ProgramInstance *instance, GError **error)
{
    g_autoptr(Submission) submission =
        submission_read(path, &evaluator->assignment->manifest, READ_WORKING_FILES, error);
    if (!submission || !reference_is_clean(submission->findings, error) ||
        !instance_compile(instance, submission->sources, &evaluator->assignment->manifest,
                          submission->findings, error) ||
        !reference_is_clean(submission->findings, error))
        return NULL;
    return g_steal_pointer(&submission);
}

// The first run sends the inputs and warms the program up.
static bool warm_up_instance(Evaluator *evaluator, const char *path, ProgramInstance *instance,
                             GError **error)
{
    g_autoptr(Submission) submission = reference_compile(evaluator, path, instance, error);
    const Plan *plan =
        submission
            ? evaluator_get_plan(evaluator, assignment_get_timed_case(evaluator->assignment), error)
            : NULL;
    if (!plan)
        return false;
    g_autoptr(GPtrArray) findings = findings_new();
    instance_stop_sanitizer(instance);
    instance->plan =
        instance_shape_plan(instance, plan, &evaluator->assignment->course->limits, findings);
    return reference_is_clean(findings, error) &&
           instance_load_plan(instance, evaluator->device, instance->plan, error) == EXECUTOR_OK &&
           instance_run_plan(instance, (DeviceRun){}, NULL, error) == EXECUTOR_OK;
}

static bool load_reference(Evaluator *evaluator, const char *name, ProgramInstance *instance,
                           GError **error)
{
    g_autofree char *path = assignment_get_reference_path(evaluator->assignment, name);
    if (warm_up_instance(evaluator, path, instance, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    instance_clear(instance);
    return false;
}

bool reference_prepare(Evaluator *evaluator, bool needs_copy_rate, GError **error)
{
    if (!instance_get_device(&evaluator->solution))
        instance_clear(&evaluator->solution);
    if ((instance_get_device(&evaluator->solution) ||
         load_reference(evaluator, "solution", &evaluator->solution, error)) &&
        (!needs_copy_rate || evaluator->copy_rate > 0 ||
         device_measure_copy_rate(instance_get_device(&evaluator->solution), &evaluator->copy_rate,
                                  error) == EXECUTOR_OK))
        return true;
    instance_clear(&evaluator->solution);
    return false;
}

bool evaluator_calibrate(Evaluator *evaluator, ReferenceTimings *timings, GError **error)
{
    if (evaluator->assignment->program)
        return program_calibrate(evaluator, timings, error);
    g_auto(ProgramInstance) baseline = {};
    if (!reference_prepare(evaluator, true, error) ||
        !load_reference(evaluator, "baseline", &baseline, error))
        return false;
    g_autoptr(GPtrArray) findings = findings_new();
    Timing timing;
    if (timing_measure((ProgramInstance *const[]){&baseline, &evaluator->solution}, true, &timing,
                       findings, error) != EXECUTOR_OK ||
        !reference_is_clean(findings, error)) {
        g_prefix_error(
            error, "the %s fails the timed case: ", timing.failed_index ? "solution" : "baseline");
        return false;
    }
    if (!timing_to_reference(&timing, evaluator->device, timings, error))
        return false;
    timings->data_bytes = (int64_t)plan_get_data_size(baseline.plan);
    timings->copy_rate = evaluator->copy_rate;
    return true;
}

double evaluator_get_baseline_ratio(Evaluator *evaluator, GError **error)
{
    if (evaluator->baseline_ratio > 0)
        return evaluator->baseline_ratio;
    ReferenceTimings timings;
    if (!timings_load(evaluator->assignment, evaluator->device->name, &timings, error))
        return 0;
    if (timings.baseline_ratio > 0 || evaluator_calibrate(evaluator, &timings, error))
        evaluator->baseline_ratio = timings.baseline_ratio;
    return evaluator->baseline_ratio;
}
