#include "evaluate/gpu_size.h"
#include "course/assignment.h"
#include "course/recording.h"
#include "evaluate/cases.h"
#include "evaluate/evaluator.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/retry.h"
#include "evaluate/sampled_run.h"
#include "evaluate/state.h"
#include "executor/command.h"
#include "executor/opencl/info.h"
#include "model/counts.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/params.h"
#include "model/plan.h"
#include "model/profile_summary.h"
#include "model/rubric.h"
#include "session/session.h"
#include "util/arithmetic.h"
#include "util/memory_limit.h"

// In operations of single work-items, of which PoCL runs a few billion a second.
#define CHEAP_OPERATIONS 0x1p32
#define MAX_OPERATIONS 0x1p36
#define MAX_WORK ((uint64_t)1 << 37) // the harness must do this work to get the expected outputs

#define WORKER_MEMORY_BYTES (192 * MIB) // of the sanitizer and PoCL, beside the buffers
#define MAX_PREFETCH_BYTES (320 * MIB)

bool gpu_size_needs_check(const Evaluator *evaluator)
{
    const Case *timed_case = assignment_get_timed_case(evaluator->assignment);
    return timed_case && evaluator->device->is_cpu &&
           !params_equal(timed_case->params, timed_case->cpu_params) &&
           assignment_get_basis(evaluator->assignment, false) != BASIS_TIMED;
}

GpuSizeMethod gpu_size_choose_method(const Plan *plan, const Profile *profile)
{
    double total_operations = 0;
    Counts last_counts = {};
    for (guint i = 0; i < profile->launches->len; i++) {
        last_counts = launch_sum_counts(profile_get_launch(profile, i));
        total_operations += last_counts.lane_operations;
    }
    if (plan->work > MAX_WORK)
        return GPU_SIZE_UNCHECKED;
    if (total_operations > CHEAP_OPERATIONS && sampled_run_can_compare(plan) &&
        last_counts.global_atomics == 0 &&
        total_operations - last_counts.lane_operations <= CHEAP_OPERATIONS)
        return GPU_SIZE_SAMPLED;
    return total_operations <= MAX_OPERATIONS ? GPU_SIZE_FULL : GPU_SIZE_UNCHECKED;
}

static bool fits_in_memory(const Plan *plan, size_t memory_limit)
{
    return plan_get_memory_size(plan) + WORKER_MEMORY_BYTES <= memory_limit;
}

bool gpu_size_fits_smallest_host(const Plan *plan)
{
    return fits_in_memory(plan, SMALLEST_MEMORY_LIMIT);
}

static bool is_checkable_on_host(const Evaluator *evaluator, const Plan *gpu_plan)
{
    return gpu_plan->work <= MAX_WORK && fits_in_memory(gpu_plan, memory_get_limit()) &&
           device_can_allocate_plan(evaluator->device, gpu_plan, NULL);
}

static bool start_recording(Evaluator *evaluator, GError **error)
{
    const Case *timed_case = assignment_get_timed_case(evaluator->assignment);
    const HarnessInput input = evaluator_make_input(evaluator, timed_case, timed_case->params);
    if (!evaluator->gpu_case && !evaluator->gpu_recording)
        evaluator->gpu_recording = recording_start(evaluator->harness, &input, error);
    return evaluator->gpu_case || evaluator->gpu_recording;
}

bool gpu_size_prefetch(Evaluator *evaluator, GError **error)
{
    const Plan *gpu_plan = evaluator_get_gpu_plan(evaluator, error);
    if (!gpu_plan)
        return false;
    // The cpu size and the solution's worker are in memory meanwhile.
    const bool fits_during_prefetch = plan_get_memory_size(gpu_plan) <= MAX_PREFETCH_BYTES ||
                                      fits_in_memory(gpu_plan, memory_get_limit() / 2);
    return !fits_during_prefetch || !is_checkable_on_host(evaluator, gpu_plan) ||
           start_recording(evaluator, error);
}

static bool load_gpu_case(Evaluator *evaluator, GError **error)
{
    if (!start_recording(evaluator, error))
        return false;
    g_autoptr(Recording) recording = g_steal_pointer(&evaluator->gpu_recording);
    if (recording &&
        !(evaluator->gpu_case = evaluator_finish_recording(evaluator, recording, error)))
        g_prefix_error(error, "the gpu size of %s: ", evaluator->assignment->name);
    return evaluator->gpu_case != NULL;
}

// Keeping the case stores its inputs twice: in the plan and in a submission's shared memory.
static bool can_keep_gpu_case(const Plan *gpu_plan)
{
    return fits_in_memory(gpu_plan, memory_get_limit() / 2);
}

bool gpu_size_preload(Evaluator *evaluator, GError **error)
{
    const Plan *gpu_plan = evaluator_get_gpu_plan(evaluator, error);
    return gpu_plan && (!is_checkable_on_host(evaluator, gpu_plan) ||
                        !can_keep_gpu_case(gpu_plan) || load_gpu_case(evaluator, error));
}

// Makes the gpu size the student's plan. With little memory, all else is released first and the
// inputs are moved into the shared memory instead of being copied.
static bool prepare_plan(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    Evaluator *evaluator = evaluation->evaluator;
    ProgramInstance *student = &evaluation->student;
    const bool keeps_case = evaluator->serves_many && can_keep_gpu_case(evaluator->gpu_plan);
    g_clear_pointer(&student->plan, plan_free);
    if (!keeps_case) {
        evaluator_release_cases(evaluator);
        instance_clear_shared_memory(student);
    }
    if (!load_gpu_case(evaluator, error))
        return false;
    student->plan =
        instance_shape_plan(student, evaluator->gpu_case, &evaluator->assignment->course->limits,
                            case_result->findings);
    if (!keeps_case)
        g_clear_pointer(&evaluator->gpu_case, plan_free);
    return !student->plan ||
           ((keeps_case || session_move_inputs(student->session, student->plan, error)) &&
            instance_fill_buffers(student, student->plan, error));
}

static ExecutorOutcome attempt_gpu_size(Evaluation *evaluation, CaseResult *case_result,
                                        GPtrArray *findings, GError **error)
{
    if (evaluation->gpu_size_method == GPU_SIZE_SAMPLED) {
        bool is_conclusive;
        const ExecutorOutcome outcome =
            sampled_run_compare(evaluation, case_result, &is_conclusive, findings, error);
        if (outcome != EXECUTOR_OK || is_conclusive)
            return outcome;
        evaluation->gpu_size_method = GPU_SIZE_FULL;
    }
    return sampled_run_all_launches(evaluation, case_result, findings, error);
}

static bool run_gpu_size(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    if (!sampled_run_sanitize(evaluation, case_result, 0, case_result->findings, error))
        return false;
    if (findings_have_error(case_result->findings))
        return true;
    g_autoptr(GError) device_error = NULL;
    // A sample is compared without PoCL, so a second build could not change its result.
    const bool uses_device = evaluation->gpu_size_method == GPU_SIZE_FULL;
    const ExecutorOutcome outcome =
        uses_device
            ? retry_on_device(evaluation, case_result, attempt_gpu_size, false,
                              case_result->findings, &device_error)
            : attempt_gpu_size(evaluation, case_result, case_result->findings, &device_error);
    if (outcome != EXECUTOR_TIMED_OUT)
        return outcome == EXECUTOR_OK ||
               case_report_device_failure(evaluation, case_result, outcome, device_error, error);
    case_result->verdict = VERDICT_REVIEW;
    findings_add(case_result->findings, FINDING_TOO_SLOW,
                 "the output could not be checked on %s, since %s", evaluation->device->name,
                 device_error->message);
    return true;
}

static void append_size_to_findings(const CaseResult *case_result, guint first_index)
{
    g_autofree char *size = params_describe(case_result->test->params);
    g_autofree char *sentence = g_strdup_printf("This is at the size that a GPU runs: %s.", size);
    for (guint i = first_index; i < case_result->findings->len; i++)
        finding_append_detail(case_result->findings->pdata[i], sentence);
}

bool gpu_size_check(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    const Plan *gpu_plan = evaluator_get_gpu_plan(evaluation->evaluator, error);
    if (!gpu_plan)
        return false;
    if (!is_checkable_on_host(evaluation->evaluator, gpu_plan))
        evaluation->gpu_size_method = GPU_SIZE_UNCHECKED;
    if (evaluation->gpu_size_method == GPU_SIZE_UNCHECKED)
        return true;
    const guint first_index = case_result->findings->len;
    evaluation->is_at_gpu_size = true;
    if (!prepare_plan(evaluation, case_result, error) ||
        (evaluation->student.plan && !run_gpu_size(evaluation, case_result, error)))
        return false;
    if (case_result->verdict == VERDICT_PASSED && findings_have_error(case_result->findings))
        case_result->verdict = VERDICT_FAILED;
    append_size_to_findings(case_result, first_index);
    if (evaluation->student.plan)
        case_locate_findings(evaluation, case_result);
    return true;
}
