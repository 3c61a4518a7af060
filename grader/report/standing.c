#include "report/standing.h"
#include "model/evidence.h"
#include "model/finding.h"
#include "model/result.h"
#include "model/rubric.h"

#include <math.h>

// The status and the score of `result` are not used, since an override changes them.
static Standing compute_for_assignment(const Result *result)
{
    const SpeedScore *speed = &result->speed;
    const bool marks_speed = speed->basis != BASIS_NONE;
    const double scale = result_get_scale(result);
    Standing standing = {
        .is_graded = speed->is_graded,
        .is_ranked = speed->is_graded && !findings_have_error(result->findings),
        .max_score = scale * result->max_score,
        .ratio = marks_speed && speed->ratio > 0 ? speed->ratio : NAN,
    };
    g_autoptr(GArray) items = result_list_rubric_items(result);
    for (guint i = 0; i < items->len; i++)
        standing.score += scale * g_array_index(items, RubricItem, i).score;
    return standing;
}

static Standing compute_for_homework(const Result *result)
{
    Standing total = {.is_graded = true, .is_ranked = true};
    double ratio_product = 1;
    unsigned ratio_count = 0;
    for (guint i = 0; i < result->parts->len; i++) {
        const Result *part = result->parts->pdata[i];
        const Standing standing = compute_for_assignment(part);
        total.is_graded &= standing.is_graded;
        total.is_ranked &= standing.is_ranked;
        total.score += standing.score;
        total.max_score += standing.max_score;
        if (part->speed.basis != BASIS_NONE) {
            ratio_product *= standing.ratio;
            ratio_count++;
        }
    }
    total.ratio = ratio_count > 0 ? pow(ratio_product, 1.0 / ratio_count) : NAN;
    return total;
}

Standing standing_compute(const Result *result)
{
    Standing standing =
        result_is_homework(result) ? compute_for_homework(result) : compute_for_assignment(result);
    standing.score = marks_round(standing.score);
    standing.max_score = marks_round(standing.max_score);
    return standing;
}

bool standing_is_replaced(const Result *result)
{
    bool has_every_mark = standing_compute(result).is_graded;
    for (guint i = 0; i < result->manual_parts->len; i++)
        has_every_mark &= ((const ManualScore *)result->manual_parts->pdata[i])->is_graded;
    return result->is_graded && !has_every_mark;
}
