#include "evaluate/sampled_run.h"
#include "evaluate/compare.h"
#include "evaluate/instance.h"
#include "evaluate/state.h"
#include "executor/command.h"
#include "executor/sanitizer_client.h"
#include "model/finding.h"
#include "model/output_tolerance.h"
#include "model/plan.h"
#include "model/program.h"
#include "util/arithmetic.h"

#include <math.h>

#define SAMPLED_LAUNCHES 16

// A hash, since the worker must not learn the seed of the data.
static uint32_t make_sample_seed(const Plan *plan, unsigned launch_index)
{
    return g_int64_hash(&plan->seed) + launch_index;
}

bool sampled_run_sanitize(Evaluation *evaluation, CaseResult *case_result, unsigned launch_index,
                          GPtrArray *findings, GError **error)
{
    const Plan *plan = evaluation->student.plan;
    SanitizeOptions options = {.is_sample = true,
                               .launch = launch_index,
                               .seed = make_sample_seed(plan, launch_index),
                               .assumes_initialized = evaluation->is_at_gpu_size};
    g_auto(SanitizeOutcome) outcome = {};
    if (!instance_sanitize_plan(&evaluation->student, plan, &options, &outcome, findings, error))
        return false;
    if (!case_result->printed)
        case_result->printed = g_steal_pointer(&outcome.printed);
    options.reverse_schedule = true;
    return !outcome.order_matters || findings_have_error(findings) ||
           instance_sanitize_plan(&evaluation->student, plan, &options, &outcome, findings, error);
}

// Of many launches, only each kernel's first, the last and a seeded sample are sanitized.
static bool is_launch_sampled(const Plan *plan, unsigned index)
{
    const guint launch_count = plan->launches->len;
    uint64_t state = plan->seed + index;
    if (index == launch_count - 1 || random_next(&state) % launch_count < SAMPLED_LAUNCHES)
        return true;
    const char *kernel = ((const Launch *)plan->launches->pdata[index])->kernel;
    unsigned first_index = 0;
    while (!g_str_equal(((const Launch *)plan->launches->pdata[first_index])->kernel, kernel))
        first_index++;
    return first_index == index;
}

// Only the buffers pass from one run to the next, and CUDA's `__device__` variables do not.
static bool can_split_launches(const ProgramInstance *instance)
{
    return !instance->program->has_writable_variables;
}

// Runs the launches before `end_index`, and sanitizes a sample of the one at `end_index`.
static ExecutorOutcome run_launches(Evaluation *evaluation, CaseResult *case_result,
                                    unsigned end_index, GPtrArray *findings, GError **error)
{
    ProgramInstance *student = &evaluation->student;
    const Plan *plan = student->plan;
    const unsigned launch_count = plan->launches->len;
    ExecutorOutcome outcome = instance_load_plan(student, evaluation->device, plan, error);
    DeviceRun run = {.timeout_seconds = evaluation_get_device_timeout(evaluation)};
    while (outcome == EXECUTOR_OK && run.end_launch < end_index && !findings_have_error(findings)) {
        run.first_launch = run.end_launch++;
        while (run.end_launch < end_index &&
               (!can_split_launches(student) || !is_launch_sampled(plan, run.end_launch)))
            run.end_launch++;
        outcome = instance_run_plan(student, run, NULL, error);
        if (outcome == EXECUTOR_OK && run.end_launch < launch_count &&
            !sampled_run_sanitize(evaluation, case_result, run.end_launch, findings, error))
            return EXECUTOR_INTERNAL_ERROR;
    }
    return outcome;
}

ExecutorOutcome sampled_run_all_launches(Evaluation *evaluation, CaseResult *case_result,
                                         GPtrArray *findings, GError **error)
{
    const ProgramInstance *student = &evaluation->student;
    const ExecutorOutcome outcome =
        run_launches(evaluation, case_result, student->plan->launches->len, findings, error);
    if (outcome == EXECUTOR_OK && !findings_have_error(findings) &&
        compare_inputs(student->plan, instance_get_memory(student), findings))
        compare_outputs(student->plan, instance_get_memory(student), findings);
    return outcome;
}

bool sampled_run_can_compare(const Plan *plan)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->is_output &&
            (!buffer->starts_undefined || output_tolerance_is_set(&buffer->output_tolerance)))
            return false;
    }
    return true;
}

// The fraction of the launch's problem that one group covers, which is less at the edges.
static double compute_group_fraction(const Launch *launch, uint64_t group_index)
{
    double fraction = 1;
    for (unsigned d = 0; d < 3; d++) {
        const uint64_t group_count = launch->range.global[d] / launch->range.local[d];
        const size_t extent = MAX(launch->problem[d], 1);
        const size_t start = group_index % group_count * launch->group_span[d];
        fraction *= (double)MIN(launch->group_span[d], extent - start) / (double)extent;
        group_index /= group_count;
    }
    return fraction;
}

ExecutorOutcome sampled_run_compare(Evaluation *evaluation, CaseResult *case_result,
                                    bool *is_conclusive, GPtrArray *findings, GError **error)
{
    ProgramInstance *student = &evaluation->student;
    const Plan *plan = student->plan;
    const unsigned last_index = plan->launches->len - 1;
    *is_conclusive = false;
    if (!sampled_run_can_compare(plan) || (last_index > 0 && !can_split_launches(student)))
        return EXECUTOR_OK;
    const ExecutorOutcome outcome =
        run_launches(evaluation, case_result, last_index, findings, error);
    *is_conclusive = findings_have_error(findings);
    if (outcome != EXECUTOR_OK || *is_conclusive)
        return outcome;
    // An earlier launch may keep intermediate values in an output.
    const OutputCounts before = compare_count_elements(plan, instance_get_memory(student));
    if (before.wrong > 0)
        return EXECUTOR_OK;
    g_autoptr(GArray) groups = sanitizer_run_last_launch(
        instance_get_sanitizer(student), plan, &evaluation->evaluator->assignment->course->gpu,
        make_sample_seed(plan, last_index), error);
    if (!groups)
        return EXECUTOR_INTERNAL_ERROR;
    if (groups->len == 0)
        return EXECUTOR_OK;
    const OutputCounts after = compare_count_elements(plan, instance_get_memory(student));
    if (after.wrong > 0)
        compare_report_sample(plan, instance_get_memory(student), findings);
    double fraction = 0;
    for (guint i = 0; i < groups->len; i++)
        fraction += compute_group_fraction(plan->launches->pdata[last_index],
                                           g_array_index(groups, uint64_t, i));
    const double written_count = (double)before.unwritten - (double)after.unwritten;
    *is_conclusive = after.wrong > 0 || written_count >= floor(fraction * (double)before.unwritten);
    return EXECUTOR_OK;
}
