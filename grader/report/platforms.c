#include "report/platforms.h"
#include "model/result.h"
#include "report/standing.h"
#include "report/summary.h"
#include "report/wording.h"
#include "util/error.h"
#include "util/json.h"

#include <math.h>

#define MAX_OUTPUT_BYTES 60'000 // below every platform's limit

typedef json_t *(*ItemConverter)(const RubricItem *item);

// Appends each rubric item of `result` and its parts, scaled to its weight in the total.
static void add_items(json_t *tests, const Result *result, ItemConverter convert)
{
    for (guint i = 0; i < result->parts->len; i++)
        add_items(tests, result->parts->pdata[i], convert);
    const bool is_weighted = result->weight > 0;
    const double scale = result_get_scale(result);
    g_autoptr(GArray) items = result_list_rubric_items(result);
    for (guint i = 0; i < items->len; i++) {
        RubricItem item = g_array_index(items, RubricItem, i);
        g_autofree char *qualified_name = g_strconcat(result->assignment, ": ", item.name, NULL);
        g_autofree char *reason = wording_describe_item(result, &item);
        item.reason = reason;
        item.name = is_weighted ? qualified_name : item.name;
        item.score = marks_round(item.score * scale);
        item.max_score = marks_round(item.max_score * scale);
        json_array_append_new(tests, convert(&item));
    }
}

static json_t *convert_items(const Result *result, ItemConverter convert)
{
    json_t *tests = json_array();
    add_items(tests, result, convert);
    return tests;
}

static json_t *make_output(const Result *result)
{
    g_autofree char *text = report_result_text(result);
    text[MIN(strlen(text), MAX_OUTPUT_BYTES)] = '\0';
    return json_new_string(text);
}

static json_t *make_gradescope_test(const RubricItem *item)
{
    return json_pack("{ss sf sf ss ss ss ss}", "name", item->name, "score", item->score,
                     "max_score", item->max_score, "status", item->is_passed ? "passed" : "failed",
                     "output", item->reason, "output_format", "text", "visibility", "visible");
}

json_t *platform_gradescope(const Result *result, GError **error)
{
    if (!result->is_graded) {
        error_set(error, ERROR_INPUT, "there is no mark, so no results are written");
        return NULL;
    }
    json_t *results =
        json_pack("{sf so ss ss ss so}", "score", result->score, "output", make_output(result),
                  "output_format", "text", "visibility", "visible", "stdout_visibility", "hidden",
                  "tests", convert_items(result, make_gradescope_test));
    const Standing standing = standing_compute(result);
    if (standing.is_ranked && standing.ratio > 0)
        json_object_set_new(results, "leaderboard",
                            json_pack("[{ss sf ss}]", "name", "Time (staff's solution = 1)",
                                      "value", round(standing.ratio * 1000) / 1000, "order",
                                      "asc"));
    return results;
}

static json_t *make_classroom_test(const RubricItem *item)
{
    return json_pack("{ss sb sI sI ss}", "test-name", item->name, "passed", item->is_passed,
                     "score", (json_int_t)llround(item->score), "max-score",
                     (json_int_t)llround(item->max_score), "message", item->reason);
}

json_t *platform_classroom50(const Result *result, GError **error)
{
    static const char *const fields[][3] = {
        {"classroom", "CLASSROOM"},
        {"assignment", "ASSIGNMENT"},
        {"assignment_type", "ASSIGNMENT_TYPE"},
        {"owner", "OWNER", "USERNAME"},
        {"submission", "SUBMISSION_TAG"},
        {"commit", "COMMIT_URL"},
        {"release", "RELEASE_URL"},
        {"review", "REVIEW_URL", "COMMIT_URL"},
    };
    g_autoptr(json_t) results = json_pack("{ss}", "schema", "classroom50/result/v1");
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        const char *value = g_getenv(fields[i][1]);
        if ((!value || !value[0]) && fields[i][2])
            value = g_getenv(fields[i][2]);
        if (!value || !value[0]) {
            error_set(error, ERROR_USAGE, "%s is not set; Classroom 50's runner sets it",
                      fields[i][1]);
            return NULL;
        }
        json_object_set_new(results, fields[i][0], json_new_string(value));
    }
    if (!result->is_graded) {
        error_set(error, ERROR_INPUT, "there is no mark, so no results are written");
        return NULL;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc(); // the runner puts the commit's time here
    g_autofree char *timestamp = g_date_time_format(now, "%FT%TZ");
    json_object_update_new(results, json_pack("{ss sI sI so}", "datetime", timestamp, "score",
                                              (json_int_t)llround(result->score), "max-score",
                                              (json_int_t)llround(result->max_score), "tests",
                                              convert_items(result, make_classroom_test)));
    return g_steal_pointer(&results);
}

static json_t *make_prairielearn_test(const RubricItem *item)
{
    return json_pack("{ss sf sf ss}", "name", item->name, "points", item->score, "max_points",
                     item->max_score, "message", item->reason);
}

// An answer that is not gradable costs the student no attempt.
json_t *platform_prairielearn(const Result *result, GError **)
{
    const double max = result->max_score;
    if (!result->is_graded)
        return json_pack("{sb ss so}", "gradable", false, "message",
                         "This could not be marked. Try again, or tell the course's staff.",
                         "output", make_output(result));
    return json_pack("{sb sf so so}", "gradable", true, "score",
                     max > 0 ? fmin(result->score / max, 1) : 0, "output", make_output(result),
                     "tests", convert_items(result, make_prairielearn_test));
}
