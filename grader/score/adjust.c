#include "score/adjust.h"
#include "course/policy.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/value.h"

#include <math.h>

static void set_adjusted_score(Result *result, double score, const char *kind, const char *reason)
{
    Adjustment *adjustment = g_new(Adjustment, 1);
    *adjustment = (Adjustment){g_strdup(kind), marks_round(score - result->score),
                               string_copy_valid(string_or_empty(reason))};
    g_ptr_array_add(result->adjustments, adjustment);
    result->score = marks_round(score);
    result->is_graded = true;
}

void adjust_for_lateness(Result *result, int days, double percent_per_day)
{
    if (days <= 0 || !result->is_graded)
        return;
    g_autofree char *reason = g_strdup_printf("%d day%s late, at %g%% a day", days,
                                              days == 1 ? "" : "s", percent_per_day);
    const double penalty = result->max_score * days * percent_per_day / 100;
    set_adjusted_score(result, fmax(result->score - penalty, 0), "late", reason);
}

void adjust_by_override(Result *result, const Override *override)
{
    if (override && override->has_score) {
        // An explicit score resolves a review or an error.
        if (!result->is_graded)
            result->status = override->score >= result->max_score ? RESULT_PASSED : RESULT_FAILED;
        g_clear_pointer(&result->error, g_free);
        set_adjusted_score(result, override->score, "override", override->reason);
    } else if (override && result->is_graded) {
        set_adjusted_score(result, fmax(result->score + override->added_marks, 0), "override",
                           override->reason);
    }
}

void adjust_to_floor(Result *result, double fraction)
{
    const double min = marks_round(fraction * result->max_score);
    if (result->is_graded && result->score < min)
        set_adjusted_score(result, min, "floor", "a regrade does not lower the earlier mark");
}

// An error or a review in any part takes precedence. Other statuses that differ give "failed".
static ResultStatus combine_statuses(ResultStatus left, ResultStatus right)
{
    if (left == RESULT_ERROR || right == RESULT_ERROR)
        return RESULT_ERROR;
    if (left == RESULT_REVIEW || right == RESULT_REVIEW)
        return RESULT_REVIEW;
    return left == right ? left : RESULT_FAILED;
}

static void add_manual_scores(Result *result, GPtrArray *scores)
{
    g_ptr_array_unref(result->manual_parts);
    result->manual_parts = g_ptr_array_ref(scores);
    for (guint i = 0; i < result->manual_parts->len; i++) {
        const ManualScore *part = result->manual_parts->pdata[i];
        result->score += part->score;
        result->max_score += part->max_score;
        if (result->is_graded && !part->is_graded)
            result->status = RESULT_PENDING;
        result->is_graded &= part->is_graded;
    }
}

Result *score_parts(const Policy *policy, GPtrArray *parts, GPtrArray *manual_scores)
{
    if (!policy->is_bundle && (!manual_scores || manual_scores->len == 0))
        return g_ptr_array_steal_index(parts, 0);
    Result *result = result_new();
    result->assignment = g_strdup(policy->name);
    result->is_graded = true;
    result->speed.is_graded = true;
    for (guint i = 0; parts->len > 0; i++) {
        Result *part = g_ptr_array_steal_index(parts, 0);
        g_ptr_array_add(result->parts, part);
        part->is_part = true;
        part->weight = policy->is_bundle ? policy_get_part(policy, i)->weight : part->max_score;
        result->score += part->max_score > 0 ? part->weight * part->score / part->max_score : 0;
        result->max_score += part->weight;
        result->is_graded &= part->is_graded;
        result->status = i == 0 ? part->status : combine_statuses(result->status, part->status);
        findings_add_copies(result->findings, part->findings);
        if (part->error)
            string_assign(&result->error, part->error);
    }
    const Result *last_part = result->parts->pdata[result->parts->len - 1];
    provenance_copy(&result->provenance, &last_part->provenance);
    result->seed_digest = g_strdup(last_part->seed_digest);
    if (manual_scores)
        add_manual_scores(result, manual_scores);
    result->score = result->is_graded ? marks_round(result->score) : 0;
    return result;
}
