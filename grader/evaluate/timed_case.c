#include "evaluate/timed_case.h"
#include "course/assignment.h"
#include "evaluate/cases.h"
#include "evaluate/emulator.h"
#include "evaluate/evaluator.h"
#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/reference.h"
#include "evaluate/retry.h"
#include "evaluate/sampled_run.h"
#include "evaluate/slow_case.h"
#include "evaluate/state.h"
#include "evaluate/timing.h"
#include "executor/command.h"
#include "executor/opencl/info.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/language.h"
#include "model/plan.h"
#include "model/rubric.h"
#include "util/error.h"

// Reading alone can beat a copy, and copy rates vary, so the minimum time has a wide margin.
#define MIN_TIME_MARGIN 0.4

static double compute_min_seconds(const Evaluator *evaluator, const Plan *plan)
{
    return evaluator->copy_rate > 0
               ? MIN_TIME_MARGIN * (double)plan_get_data_size(plan) / evaluator->copy_rate
               : 0;
}

static CaseTiming summarize_timing(const Evaluator *evaluator, const Plan *plan,
                                   const Timing *timing)
{
    CaseTiming summary = timing_summarize(timing, evaluator->secret != NULL);
    // The minimum does not apply to a harness whose solution reads only part of its input.
    const double min = compute_min_seconds(evaluator, plan);
    summary.is_below_minimum =
        summary.has_solution && summary.seconds < min && summary.solution_seconds >= min;
    return summary;
}

// A CPU time that earns no marks is only shown, so the solution is timed with the first submission,
// and later ones are compared with that time.
static void share_solution_time(Evaluator *evaluator, Timing *timing)
{
    const double seconds = evaluator->solution_seconds;
    if (seconds > 0) {
        const Estimate own = timing->seconds[0];
        timing->seconds[1].median = seconds;
        timing->ratio = (Estimate){own.median / seconds, own.low / seconds, own.high / seconds};
    } else if (evaluator->secret && evaluator->device->is_cpu && !evaluator_uses_times(evaluator)) {
        evaluator->solution_seconds = timing->seconds[1].median;
        evaluator_stop_solution(evaluator);
    }
}

static ExecutorOutcome run_timed(Evaluation *evaluation, const Plan *plan,
                                 GPtrArray *student_findings, GError **error)
{
    Evaluator *evaluator = evaluation->evaluator;
    const bool times_solution = evaluator->secret && evaluator->solution_seconds == 0;
    if (times_solution &&
        !reference_prepare(evaluator,
                           evaluator_uses_times(evaluator) || evaluator_can_time(evaluator), error))
        return EXECUTOR_INTERNAL_ERROR;
    g_autoptr(GPtrArray) findings = findings_new();
    Timing timing;
    const ExecutorOutcome outcome =
        timing_measure((ProgramInstance *const[]){&evaluation->student,
                                                  times_solution ? &evaluator->solution : NULL},
                       evaluator_uses_times(evaluator), &timing, findings, error);
    if (outcome == EXECUTOR_OK && findings->len == 0) {
        share_solution_time(evaluator, &timing);
        evaluation->timing = summarize_timing(evaluator, plan, &timing);
    } else if (timing.failed_index == 0) {
        g_ptr_array_extend_and_steal(student_findings, g_steal_pointer(&findings));
    } else {
        if (outcome == EXECUTOR_OK)
            error_set(error, ERROR_COURSE, "%s", ((const Finding *)findings->pdata[0])->message);
        g_prefix_error(error, "the solution fails the timed case: ");
        return EXECUTOR_INTERNAL_ERROR;
    }
    return outcome;
}

static ExecutorOutcome attempt_timed(Evaluation *evaluation, CaseResult *case_result,
                                     GPtrArray *findings, GError **error)
{
    const ExecutorOutcome outcome =
        sampled_run_all_launches(evaluation, case_result, findings, error);
    // A time that earns no marks is not worth showing for unoptimized code, or waiting long for.
    const bool is_worth_timing = evaluator_uses_times(evaluation->evaluator) ||
                                 !(evaluation->student.is_unoptimized ||
                                   (evaluation->profile && evaluation->profile->is_too_slow));
    return outcome == EXECUTOR_OK && !findings_have_error(findings) && is_worth_timing
               ? run_timed(evaluation, evaluation->student.plan, findings, error)
               : outcome;
}

static bool run_on_device(Evaluation *evaluation, CaseResult *case_result, bool should_time,
                          GError **error)
{
    g_autoptr(GError) device_error = NULL;
    const bool is_timed = should_time && !device_is_emulator(evaluation->device);
    const ExecutorOutcome outcome = retry_on_device(
        evaluation, case_result, is_timed ? attempt_timed : sampled_run_all_launches, false,
        case_result->findings, &device_error);
    if (outcome == EXECUTOR_TIMED_OUT)
        return slow_case_decide_timed(evaluation, case_result, device_error, error);
    case_result->verdict = VERDICT_PASSED;
    return outcome == EXECUTOR_OK ||
           case_report_device_failure(evaluation, case_result, outcome, device_error, error);
}

// Without a time, the marks for speed would be zero through no fault of the kernel.
static void require_time_if_marked(const Evaluation *evaluation, CaseResult *case_result)
{
    const Evaluator *evaluator = evaluation->evaluator;
    if (case_result->verdict != VERDICT_PASSED || !device_is_emulator(evaluation->device) ||
        !evaluator->secret || evaluation->options->skip_speed ||
        evaluation->student.tolerated_kinds != 0 ||
        assignment_get_basis(evaluator->assignment, false) != BASIS_TIMED)
        return;
    case_result->verdict = VERDICT_REVIEW;
    findings_add(evaluation->findings, FINDING_UNSUPPORTED,
                 "speed is marked by measured time, and this %s kernel cannot be timed on %s",
                 language_get_title(evaluation->student.program->language),
                 evaluator->given_device->name)
        ->hint = g_strdup("grade on an NVIDIA GPU, or set the assignment's basis to auto");
}

bool timed_case_run(Evaluation *evaluation, CaseResult *case_result, bool may_use_device,
                    bool should_time, GError **error)
{
    if (!case_prepare(evaluation, case_result, error))
        return false;
    const Plan *plan = evaluation->student.plan;
    if (!plan)
        return true;
    if (!device_can_allocate_plan(evaluation->device, plan, error) ||
        !instance_fill_buffers(&evaluation->student, plan, error) ||
        !sampled_run_sanitize(evaluation, case_result, 0, case_result->findings, error) ||
        (may_use_device && !findings_have_error(case_result->findings) &&
         !run_on_device(evaluation, case_result, should_time, error)))
        return false;
    if (case_result->verdict != VERDICT_REVIEW && findings_have_error(case_result->findings))
        case_result->verdict = VERDICT_FAILED;
    require_time_if_marked(evaluation, case_result);
    if (evaluation->student.plan)
        case_locate_findings(evaluation, case_result);
    return true;
}
