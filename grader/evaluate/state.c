#include "evaluate/state.h"
#include "evaluate/emulator.h"
#include "evaluate/instance.h"
#include "executor/command.h"
#include "executor/opencl/health_check.h"

#define GPU_SIZE_TIMEOUT_FACTOR 8 // a CPU gets this many times longer for a GPU's size

double evaluation_get_device_timeout(const Evaluation *evaluation)
{
    const double requested = evaluation->options->device_timeout_seconds;
    return (requested > 0 ? requested : DEVICE_TIMEOUT_SECONDS) *
           (evaluation->is_at_gpu_size ? GPU_SIZE_TIMEOUT_FACTOR : 1);
}

bool evaluation_check_device_health(const Evaluation *evaluation, GError **error)
{
    return device_is_emulator(evaluation->device) || device_is_healthy(evaluation->device, error);
}

// A case that ends the sanitizer's worker must not prevent later cases from running.
bool evaluation_restart_stopped_sanitizer(Evaluation *evaluation, GError **error)
{
    return instance_restart_stopped_sanitizer(&evaluation->student, error);
}

bool evaluation_is_partial(const Evaluation *evaluation)
{
    return evaluation->options->skip_speed || evaluation->options->only_case ||
           evaluation->options->only_public;
}

CaseResult *evaluation_find_profiled_result(const Evaluation *evaluation)
{
    CaseResult *last = NULL;
    for (guint i = 0; i < evaluation->case_results->len; i++) {
        CaseResult *case_result = evaluation->case_results->pdata[i];
        if (case_result->verdict == VERDICT_REVIEW ||
            (case_result->test->role != CASE_HIDDEN && case_result->verdict != VERDICT_PASSED))
            return NULL;
        last = case_result->test->role == CASE_HIDDEN ? last : case_result;
    }
    return last;
}
