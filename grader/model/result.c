#include "model/result.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/profile_summary.h"
#include "model/rubric.h"
#include "model/value.h"

#include <math.h>

double marks_round(double marks)
{
    return round(marks * 100) / 100;
}

const char *item_status_get_name(Verdict verdict, const char *deduction)
{
    return deduction ? "partial" : verdict_get_name(verdict);
}

const char *result_status_get_name(ResultStatus status)
{
    static const char *const names[RESULT_STATUS_COUNT] = {
        [RESULT_PASSED] = "passed",   [RESULT_FAILED] = "failed", [RESULT_MISSING] = "missing",
        [RESULT_PENDING] = "pending", [RESULT_REVIEW] = "review", [RESULT_ERROR] = "error"};
    return names[status];
}

static void free_case(void *data)
{
    CaseScore *test = data;
    g_free(test->name);
    g_free(test->printed);
    g_free(test->deduction);
    g_free(test);
}

static void free_rule(void *data)
{
    RuleScore *rule = data;
    g_free(rule->name);
    g_free(rule->failure_reason);
    g_free(rule->deduction);
    g_free(rule);
}

static void free_adjustment(void *data)
{
    Adjustment *adjustment = data;
    g_free(adjustment->kind);
    g_free(adjustment->reason);
    g_free(adjustment);
}

static void free_manual_score(void *data)
{
    ManualScore *score = data;
    g_free(score->name);
    g_free(score->comment);
    g_free(score);
}

GPtrArray *manual_scores_new(void)
{
    return g_ptr_array_new_with_free_func(free_manual_score);
}

static void free_result(void *result)
{
    result_free(result);
}

GPtrArray *results_new(void)
{
    return g_ptr_array_new_with_free_func(free_result);
}

Result *result_new(void)
{
    Result *result = g_new0(Result, 1);
    result->findings = findings_new();
    result->speed.basis = BASIS_NONE;
    result->cases = g_ptr_array_new_with_free_func(free_case);
    result->rules = g_ptr_array_new_with_free_func(free_rule);
    result->adjustments = g_ptr_array_new_with_free_func(free_adjustment);
    result->parts = results_new();
    result->manual_parts = manual_scores_new();
    return result;
}

void result_free(Result *result)
{
    g_free(result->assignment);
    g_free(result->error);
    g_ptr_array_unref(result->findings);
    g_free(result->speed.reason);
    g_free(result->speed.deduction);
    g_ptr_array_unref(result->cases);
    g_ptr_array_unref(result->rules);
    profile_summary_unref(result->profile);
    g_clear_pointer(&result->uncovered_lines, g_ptr_array_unref);
    provenance_clear(&result->provenance);
    g_ptr_array_unref(result->adjustments);
    g_ptr_array_unref(result->parts);
    g_ptr_array_unref(result->manual_parts);
    g_free(result->seed_digest);
    g_free(result->source_digest);
    g_free(result->pseudonym);
    g_free(result);
}

bool result_is_homework(const Result *result)
{
    return result->parts->len > 0;
}

double result_get_scale(const Result *result)
{
    return result->is_part && result->max_score > 0 ? result->weight / result->max_score : 1;
}

static RubricItem make_manual_item(const ManualScore *part)
{
    return (RubricItem){.name = part->name,
                        .status =
                            part->is_graded ? "marked" : result_status_get_name(RESULT_PENDING),
                        .reason = string_or_empty(part->comment),
                        .printed = "",
                        .is_passed = part->score >= part->max_score,
                        .score = part->score,
                        .max_score = part->max_score};
}

GArray *result_list_rubric_items(const Result *result)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(RubricItem));
    for (guint i = 0; i < result->cases->len; i++) {
        const CaseScore *test = result->cases->pdata[i];
        const RubricItem item = {.name = test->name,
                                 .status = item_status_get_name(test->verdict, test->deduction),
                                 .reason = test->deduction ? test->deduction
                                           : test->has_error
                                               ? finding_kind_get_name(test->error_kind)
                                               : "",
                                 .printed = string_or_empty(test->printed),
                                 .is_hidden = test->role == CASE_HIDDEN,
                                 .is_passed = test->verdict == VERDICT_PASSED && !test->deduction,
                                 .score = test->score,
                                 .max_score = test->max_score,
                                 .test = test,
                                 .deduction = test->deduction};
        g_array_append_val(items, item);
    }
    for (guint i = 0; i < result->rules->len; i++) {
        const RuleScore *rule = result->rules->pdata[i];
        const RubricItem item = {
            .name = rule->name,
            .status = item_status_get_name(rule->failure_reason ? VERDICT_FAILED : VERDICT_PASSED,
                                           rule->deduction),
            .reason = rule->deduction ? rule->deduction : string_or_empty(rule->failure_reason),
            .printed = "",
            .is_passed = !rule->failure_reason && !rule->deduction,
            .score = rule->score,
            .max_score = rule->max_score,
            .deduction = rule->deduction};
        g_array_append_val(items, item);
    }
    const SpeedScore *speed = &result->speed;
    if (speed->max_score > 0) {
        const RubricItem item = {.name = "speed",
                                 .reason = string_or_empty(speed->reason),
                                 .printed = "",
                                 .is_passed = speed->score >= speed->max_score,
                                 .score = speed->score,
                                 .max_score = speed->max_score,
                                 .deduction = speed->deduction};
        g_array_append_val(items, item);
    }
    for (guint i = 0; i < result->manual_parts->len; i++) {
        const RubricItem item = make_manual_item(result->manual_parts->pdata[i]);
        g_array_append_val(items, item);
    }
    return items;
}
