#include "evaluate/slow_case.h"
#include "course/assignment.h"
#include "evaluate/cases.h"
#include "evaluate/evaluator.h"
#include "evaluate/options.h"
#include "evaluate/profiling.h"
#include "evaluate/retry.h"
#include "evaluate/sampled_run.h"
#include "evaluate/state.h"
#include "executor/command.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/profile_summary.h"
#include "model/rubric.h"
#include "model/terms.h"

#define SLOW_FORECAST_SECONDS 1 // far below the device's timeout, since forecasts can be too low

static void add_slow_note(const Evaluation *evaluation, const CaseResult *case_result,
                          const char *message)
{
    Finding *note = findings_add(case_result->findings, FINDING_TOO_SLOW, "%s", message);
    note->is_note = true;
    note->hint = g_strdup(
        terms_expand(evaluation->student.program->language,
                     "spread the work over more {item}s, or use an algorithm that does less"));
}

// Leaves `*is_conclusive` false if neither the full plan nor a sample of it finishes.
static bool run_slow_plan(Evaluation *evaluation, CaseResult *case_result, bool *is_conclusive,
                          GError **error)
{
    const uint64_t work = evaluation->student.plan->work;
    g_autoptr(GError) device_error = NULL;
    ExecutorOutcome outcome = EXECUTOR_TIMED_OUT;
    if (!evaluation->timed_out_work || work < evaluation->timed_out_work)
        outcome = retry_on_device(evaluation, case_result, sampled_run_all_launches, false,
                                  case_result->findings, &device_error);
    *is_conclusive = outcome != EXECUTOR_TIMED_OUT;
    // Without progress, a sampled group would only run out of steps again.
    if (outcome == EXECUTOR_TIMED_OUT && case_result->made_progress) {
        evaluation->timed_out_work =
            evaluation->timed_out_work ? MIN(evaluation->timed_out_work, work) : work;
        g_clear_error(&device_error);
        outcome = sampled_run_compare(evaluation, case_result, is_conclusive, case_result->findings,
                                      &device_error);
    }
    return outcome == EXECUTOR_OK || outcome == EXECUTOR_TIMED_OUT ||
           case_report_device_failure(evaluation, case_result, outcome, device_error, error);
}

bool slow_case_decide(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    bool is_conclusive;
    if (!run_slow_plan(evaluation, case_result, &is_conclusive, error) ||
        (!is_conclusive && !evaluation_check_device_health(evaluation, error)))
        return false;
    if (findings_have_error(case_result->findings)) {
        case_result->verdict = VERDICT_FAILED;
    } else if (is_conclusive) {
        case_result->verdict = VERDICT_PASSED;
        add_slow_note(evaluation, case_result,
                      "the kernel is so slow that only part of this case was sanitized");
    } else if (case_result->made_progress) {
        case_result->verdict = VERDICT_REVIEW;
        findings_add(case_result->findings, FINDING_TOO_SLOW,
                     "the kernel makes progress, but is too slow for its output to be checked");
    } else {
        case_result->verdict = VERDICT_FAILED;
        g_ptr_array_extend_and_steal(case_result->findings,
                                     g_steal_pointer(&case_result->deferred_timeout));
    }
    case_locate_findings(evaluation, case_result);
    return true;
}

// Treats the timed case's cpu size as an ordinary case.
static bool decide_at_cpu_size(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    Evaluator *evaluator = evaluation->evaluator;
    if (evaluator->device->is_cpu)
        evaluation->timed_out_work = evaluation->student.plan->work;
    g_autoptr(Plan) base = evaluator_record_plan(
        evaluator,
        evaluator_make_input(evaluator, case_result->test, case_get_cpu_params(case_result->test)),
        error);
    if (!base || !case_sanitize_plan(evaluation, case_result, base, error))
        return false;
    if (case_result->deferred_timeout && !findings_have_error(case_result->findings))
        return slow_case_decide(evaluation, case_result, error);
    if (case_result->verdict == VERDICT_PASSED)
        add_slow_note(evaluation, case_result, "the kernel is too slow to be timed");
    return true;
}

bool slow_case_decide_timed(Evaluation *evaluation, CaseResult *case_result,
                            const GError *device_error, GError **error)
{
    if (!evaluation_ensure_profile(evaluation, error))
        return false;
    // A kernel that should be quick has an endless loop that only this size reaches.

    if (!evaluation->profile ||
        (profile_summary_has_forecast(evaluation->profile) && !evaluation->device->is_cpu &&
         profile_summary_get_seconds(evaluation->profile) < SLOW_FORECAST_SECONDS))
        return case_report_device_failure(evaluation, case_result, EXECUTOR_TIMED_OUT, device_error,
                                          error);
    return evaluation_check_device_health(evaluation, error) &&
           decide_at_cpu_size(evaluation, case_result, error);
}
