// The wording of scores, the glossary, the leaderboard and output maps, from made-up results.
#include "model/finding.h"
#include "model/result.h"
#include "model/roster.h"
#include "report/class_row.h"
#include "report/glossary.h"
#include "report/page/leaderboard.h"
#include "report/page/output_map.h"
#include "report/platforms.h"
#include "report/standing.h"
#include "report/summary.h"
#include "report/wording.h"
#include "serialize/result.h"
#include "support.h"
#include "util/json.h"
#include "util/string.h"

#define SPEED(basis, ratio, score)                                                                 \
    "'performance': {'basis': '" basis "', 'ratio': " #ratio ", 'score': " #score                  \
    ", 'max_score': 40, 'full_marks_at': 1.2, 'baseline_ratio': 4}"
#define PASSED_SPEED SPEED("forecast", 1, 40)

// Returns a result with one passed case of 60 marks. `members` is JSON with single quotes, and
// replaces the members of the same names.
static Result *make_result(const char *members)
{
    g_autofree char *text = g_strdup_printf(
        "{'assignment': 'sum', 'status': 'passed', 'score': 100, 'max_score': 100, 'findings': [], "
        "'pseudonym': 'p', 'cases': [{'name': 'a', 'status': 'passed', 'score': 60, "
        "'max_score': 60}], %s}",
        members);
    g_autoptr(json_t) json = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    ck_assert_ptr_nonnull(json);
    return result_from_json(json);
}

START_TEST(leaderboard_ranks_code_alone)
{
    static const char *const results[] = {
        "'pseudonym': 'tied-b', " SPEED("forecast", 1.004, 40),
        "'pseudonym': 'tied-a', " SPEED("forecast", 0.996, 40),
        "'pseudonym': 'team', 'score': 50, " SPEED("forecast", 2, 23),
        "'pseudonym': 'team', 'score': 83, " SPEED("forecast", 2, 23),
        "'pseudonym': 'broke-a-rule', 'cases': [], " SPEED("forecast", 0.5, 40),
        "'pseudonym': 'unmarked-time', " SPEED("none", 0.1, 0),
        "'pseudonym': 'overridden-review', " SPEED("timed", 0.01, null),
        "'pseudonym': 'failed', 'findings': [{'kind': 'data-race'}], " PASSED_SPEED,
    };
    g_autoptr(Student) student = student_new("ada");
    g_autoptr(GPtrArray) rows = class_rows_new();
    class_rows_add(rows, student, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        g_autoptr(Result) result = make_result(results[i]);
        class_rows_add(rows, student, result);
    }
    g_autofree char *page = page_for_leaderboard("Sum", rows);
    g_autofree char *text = string_replace_matches(strstr(page, "<tbody>"), "(<[^>]*>)+", " ");
    ASSERT_CONTAINS(text, " \n 1 tied-a 1.00 100 \n 1 tied-b 1.00 100 \n 3 team 2.00 83 \n"
                          " 4 unmarked-time 60 \n 5 broke-a-rule 0.50 40 \n \n");
}
END_TEST

START_TEST(homework_standing_scales_its_parts)
{
    g_autoptr(Result) homework = make_result("'cases': []");
    const char *const parts[] = {"'weight': 10, " SPEED("forecast", 2, 20),
                                 "'weight': 50, " SPEED("timed", 8, 0),
                                 "'weight': 20, " SPEED("none", 100, 0)};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_ptr_array_add(homework->parts, make_result(parts[i]));
    const Standing standing = standing_compute(homework);
    ck_assert(standing.is_ranked);
    ck_assert_double_eq(standing.score, 8 + 30 + 12);
    ck_assert_double_eq_tol(standing.ratio, 4, 1e-9);
    g_autofree char *text = report_result_text(homework);
    ASSERT_CONTAINS(text, "passed     50 / 50");
}
END_TEST

static const struct {
    const char *members;
    const char *expected_text;
} feedback_texts[] = {
    {"'adjustments': [{'kind': 'override', 'marks': 0, 'reason': 'Ill'}], " PASSED_SPEED,
     "\nNote from staff: Ill\n"},
    {"'adjustments': [{'kind': 'override', 'marks': -5, 'reason': 'No plot'}], " PASSED_SPEED,
     "\nDeducted by staff, -5: No plot\n"},
    {"'adjustments': [{'kind': 'override', 'marks': 80, 'reason': 'Read'}], " SPEED("timed", 1,
                                                                                    null),
     "\nMark set by staff, 80: Read\n"},
    {"'adjustments': [{'kind': 'late', 'marks': 0, 'reason': '1 day'}], " PASSED_SPEED,
     "\nLate, with no marks deducted: 1 day\n"},
    {"'device': {'kind': 'cpu'}, 'performance': {'basis': 'forecast', 'seconds': 0.01}",
     "CPU times do not count"},
    {SPEED("timed", 3.95, 0), "within the measurement error"},
    {SPEED("forecast", 2, 23), "\n  Baseline: the staff's"},
    {"'findings': [{'kind': 'crash', 'case': 'h', 'redacted': true}, {'kind': 'crash', "
     "'case': 'a; b'}], " SPEED("forecast", 2, 23),
     ": clgrade check sum --case 'a; b'\n"},
};

START_TEST(feedback_explains_the_score)
{
    g_autoptr(Result) result = make_result(feedback_texts[_i].members);
    g_autofree char *text = report_result_text(result);
    ASSERT_CONTAINS(text, feedback_texts[_i].expected_text);
}
END_TEST

START_TEST(gradescope_gives_reasons_and_ranks_only_passes)
{
    g_autoptr(Result) slow = make_result(SPEED("forecast", 2, 23));
    g_autoptr(json_t) slow_json = platform_gradescope(slow, NULL);
    const json_t *speed = json_array_get(json_object_get(slow_json, "tests"), 1);
    ASSERT_CONTAINS(json_get_string(speed, "output"), "2.00 times as long");
    ck_assert_ptr_nonnull(json_object_get(slow_json, "leaderboard"));

    g_autoptr(Result) racy = make_result(
        "'cases': [{'name': 'a', 'status': 'failed', 'kind': 'data-race'}], 'findings': [{'kind': "
        "'data-race', 'case': 'a', 'file': 'sum.cl', 'line': 7}], " PASSED_SPEED);
    g_autoptr(json_t) racy_json = platform_gradescope(racy, NULL);
    const json_t *test = json_array_get(json_object_get(racy_json, "tests"), 0);
    ck_assert_str_eq(json_get_string(test, "output"), "Data race at sum.cl:7");
    ck_assert_ptr_null(json_object_get(racy_json, "leaderboard"));
}
END_TEST

START_TEST(every_kind_has_a_title)
{
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        ck_assert_str_ne(wording_get_kind_title(kind), finding_kind_get_name(kind));
}
END_TEST

START_TEST(glossary_defines_each_term_once)
{
    Glossary glossary = {};
    g_autoptr(GArray) first =
        glossary_define_new_terms(&glossary, LANGUAGE_CUDA, "4 requests, a plane and sector_id");
    ck_assert_uint_eq(first->len, 2);
    ck_assert_str_eq(g_array_index(first, Definition, 0).term, "Warp");
    ASSERT_CONTAINS(g_array_index(first, Definition, 0).meaning, "threads");
    g_autoptr(GArray) second = glossary_define_new_terms(&glossary, LANGUAGE_CUDA, "Warp, sector");
    ck_assert_uint_eq(second->len, 1);
    ck_assert_str_eq(g_array_index(second, Definition, 0).term, "Sector");
}
END_TEST

static const struct {
    OutputMap map; // without its cells
    const char *cells;
    const char *expected_markup;
} maps[] = {
    {{NULL, true, 3, 1, 1},
     "022200",
     "<rect class=wrong x=1 y=0 width=2 height=1 /><rect class=wrong x=0 y=1"},
    {{NULL, true, 1, 7, 1}, "012", ">14</span>"},
    {{NULL, true, 2, 1, 5}, "02", "a block of 1 row and 5 columns"},
    {{NULL, false, 3, 1, 2}, "0021  ", ">+2</span>"},
    {{NULL, false, 3, 1, 2}, "0021  ", ">6</span>"},
};

START_TEST(output_maps_have_indices)
{
    g_autoptr(GString) page = g_string_new(NULL);
    g_autofree char *cells = g_strdup(maps[_i].cells);
    OutputMap map = maps[_i].map;
    map.cells = cells;
    output_map_write(page, &map);
    ASSERT_CONTAINS(page->str, maps[_i].expected_markup);
}
END_TEST

void add_report_tests(TCase *tests)
{
    tcase_add_test(tests, leaderboard_ranks_code_alone);
    tcase_add_test(tests, homework_standing_scales_its_parts);
    tcase_add_loop_test(tests, feedback_explains_the_score, 0, G_N_ELEMENTS(feedback_texts));
    tcase_add_test(tests, gradescope_gives_reasons_and_ranks_only_passes);
    tcase_add_test(tests, every_kind_has_a_title);
    tcase_add_test(tests, glossary_defines_each_term_once);
    tcase_add_loop_test(tests, output_maps_have_indices, 0, G_N_ELEMENTS(maps));
}
