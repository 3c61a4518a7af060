#include "evaluate/cases.h"
#include "evaluate/compare.h"
#include "evaluate/deferred_timeout.h"
#include "evaluate/evaluator.h"
#include "evaluate/instance.h"
#include "evaluate/retry.h"
#include "evaluate/state.h"
#include "evaluate/wrong_store.h"
#include "executor/command.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/rubric.h"
#include "model/terms.h"
#include "util/error.h"

static void set_student_plan(Evaluation *evaluation, CaseResult *case_result, const Plan *base)
{
    ProgramInstance *student = &evaluation->student;
    g_clear_pointer(&student->plan, plan_free);
    student->plan = instance_shape_plan(
        student, base, &evaluation->evaluator->assignment->course->limits, case_result->findings);
    if (!student->plan)
        case_result->verdict = VERDICT_FAILED;
}

bool case_prepare(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    const Plan *base = evaluator_get_plan(evaluation->evaluator, case_result->test, error);
    if (base)
        set_student_plan(evaluation, case_result, base);
    return base != NULL;
}

// A finding about an output is located at the store that wrote it or, without one, at the last
// kernel that received that buffer.
void case_locate_findings(Evaluation *evaluation, const CaseResult *case_result)
{
    const Plan *plan = evaluation->student.plan;
    for (guint i = 0; i < case_result->findings->len; i++) {
        Finding *finding = case_result->findings->pdata[i];
        if (!finding->at.file && finding->wrong_element.buffer)
            wrong_store_locate(evaluation, case_result, finding);
        const Launch *launch =
            plan->launches->pdata[plan->launches->len - 1 - finding->launches_back];
        if (!finding->at.file)
            finding_locate_at_kernel(
                program_find_kernel(evaluation->student.program, launch->kernel), finding);
        if (!finding->launch)
            finding->launch = range_describe(&launch->range, plan->language);
    }
}

static void annotate_races_with_correct_output(const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (finding->kind == FINDING_DATA_RACE && !finding->is_note)
            finding_append_detail(
                finding, "The output happened to be correct in this run; on a GPU it need not be.");
    }
}

static void mention_unfilled_constants(const Program *program, const Plan *plan, Finding *finding)
{
    const Launch *launch = plan->launches->pdata[0];
    if (program->constant_arrays->len > launch->constants->len)
        finding_append_detail(
            finding, "A __constant__ array is all zeros unless it has the name of an input.");
}

static bool run_schedule(Evaluation *evaluation, CaseResult *case_result, const Plan *plan,
                         bool is_reversed, SanitizeOutcome *outcome, GError **error)
{
    ProgramInstance *student = &evaluation->student;
    GPtrArray *findings = case_result->findings;
    if (!instance_fill_buffers(student, plan, error) ||
        !instance_sanitize_plan(student, plan, &(SanitizeOptions){.reverse_schedule = is_reversed},
                                outcome, findings, error))
        return false;
    defer_timeout_if_slow(evaluation, case_result, outcome);
    // After an invalid access or an uninitialized value, the output is meaningless.
    if (!outcome->finished || findings_block_device(findings))
        return true;
    if (compare_outputs(plan, instance_get_memory(student), findings)) {
        annotate_races_with_correct_output(findings);
        return true;
    }
    mention_unfilled_constants(student->program, plan, findings->pdata[findings->len - 1]);
    if (is_reversed)
        finding_append_detail(
            findings->pdata[findings->len - 1],
            terms_expand(
                plan->language,
                "It is correct when {item}s run one by one, and wrong when {group}s run in reverse "
                "and {item}s interleave at each atomic. A GPU may do either."));
    return true;
}

bool case_sanitize_plan(Evaluation *evaluation, CaseResult *case_result, const Plan *base,
                        GError **error)
{
    set_student_plan(evaluation, case_result, base);
    const Plan *plan = evaluation->student.plan;
    if (!plan)
        return true;
    g_auto(SanitizeOutcome) outcome = {};
    if (!run_schedule(evaluation, case_result, plan, false, &outcome, error))
        return false;
    g_free(case_result->printed);
    case_result->printed = g_steal_pointer(&outcome.printed);
    if (outcome.order_matters && outcome.finished && !findings_have_error(case_result->findings)) {
        if (!run_schedule(evaluation, case_result, plan, true, &outcome, error))
            return false;
        case_result->depends_on_order = findings_have_error(case_result->findings);
    }
    if (findings_have_error(case_result->findings))
        case_result->verdict = VERDICT_FAILED;
    else if (!case_result->deferred_timeout)
        case_result->verdict = outcome.finished ? VERDICT_PASSED : VERDICT_FAILED;
    case_locate_findings(evaluation, case_result);
    return true;
}

bool case_sanitize(Evaluation *evaluation, CaseResult *case_result, GError **error)
{
    const Plan *base = evaluator_get_plan(evaluation->evaluator, case_result->test, error);
    return base && case_sanitize_plan(evaluation, case_result, base, error);
}

bool case_report_device_failure(Evaluation *evaluation, CaseResult *case_result,
                                ExecutorOutcome outcome, const GError *device_error, GError **error)
{
    if (outcome == EXECUTOR_INTERNAL_ERROR)
        return error_set(error, ERROR_DEVICE, "%s", device_error->message);
    if (!evaluation_check_device_health(evaluation, error))
        return false;
    case_result->verdict = VERDICT_FAILED;
    if (findings_have_error(evaluation->student.emulator_findings)) {
        findings_add_copies(case_result->findings, evaluation->student.emulator_findings);
        return true;
    }
    findings_add(case_result->findings,
                 outcome == EXECUTOR_TIMED_OUT ? FINDING_TIMEOUT : FINDING_CRASH, "%son %s, %s",
                 case_result->test->role == CASE_TIMED ? "at the timed size, " : "",
                 evaluation->device->name, device_error->message);
    return true;
}

static ExecutorOutcome attempt_case(Evaluation *evaluation, CaseResult *, GPtrArray *differences,
                                    GError **error)
{
    ProgramInstance *student = &evaluation->student;
    const DeviceRun run = {.timeout_seconds = evaluation_get_device_timeout(evaluation)};
    ExecutorOutcome outcome = instance_load_plan(student, evaluation->device, student->plan, error);
    if (outcome == EXECUTOR_OK)
        outcome = instance_run_plan(student, run, NULL, error);
    if (outcome == EXECUTOR_OK &&
        compare_outputs(student->plan, instance_get_memory(student), differences))
        compare_inputs(student->plan, instance_get_memory(student), differences);
    return outcome;
}

static void mark_for_review(const Evaluation *evaluation, CaseResult *case_result,
                            const char *failure_description)
{
    case_result->verdict = VERDICT_REVIEW;
    Finding *finding =
        findings_add(case_result->findings, FINDING_DEVICE_DISAGREES,
                     "the sanitizer finds the kernel clean and correct, but it fails on %s",
                     evaluation->device->name);
    finding->detail =
        g_strdup_printf("On the device: %s\nThe device's compiler may be the cause, so there is no "
                        "mark until staff have reviewed it.",
                        failure_description);
}

bool case_confirm_on_device(Evaluation *evaluation, CaseResult *case_result, GError **error)
{

    g_autoptr(GError) device_error = NULL;
    g_autoptr(GPtrArray) differences = findings_new();
    const ExecutorOutcome outcome =
        retry_on_device(evaluation, case_result, attempt_case, true, differences, &device_error);
    if (outcome == EXECUTOR_INTERNAL_ERROR)
        return error_set(error, ERROR_DEVICE, "%s", device_error->message);
    if (outcome == EXECUTOR_OK && differences->len == 0)
        return true;
    if (!evaluation_check_device_health(evaluation, error))
        return false;
    const Finding *difference = device_error ? NULL : differences->pdata[0];
    g_autofree char *failure_description =
        device_error ? g_strdup(device_error->message)
                     : g_strjoin("\n", difference->message, difference->detail, NULL);
    mark_for_review(evaluation, case_result, failure_description);
    case_locate_findings(evaluation, case_result);
    return true;
}
