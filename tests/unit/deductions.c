// Partial marks from made-up evidence of a GPU that could time a kernel without errors.
#include "course/assignment.h"
#include "course/course.h"
#include "model/evidence.h"
#include "model/result.h"
#include "score/score.h"
#include "serialize/evidence.h"
#include "serialize/result.h"
#include "support.h"
#include "util/json.h"

static const char rubric[] =
    "cases: [{name: public, marks: 30}, {name: hidden, marks: 20}]\n"
    "timed: {marks: 10, gpu: {}, cpu: {}}\n"
    "performance: {marks: 40, basis: %s}\n"
    "deductions: {data-race: 0.5, barrier-divergence: 75%%, leak: 0.1, uninitialized: 0}\n";

// The forecast earns full marks, and there is no measured time.
static const char evidence_template[] =
    "{'can_time': true, 'profile': {'forecast': {'seconds': 2}}, 'baseline_ratio': 20, "
    "'figures': {'solution': {'seconds': 2}, 'baseline': {'seconds': 40}}, 'findings': [], "
    "'cases': ["
    "{'name': 'public', 'role': 'public', 'status': 'passed', 'findings': [%s]},"
    "{'name': 'hidden', 'role': 'hidden', 'status': '%s', 'findings': [%s]},"
    "{'name': 'timed', 'role': 'timed', 'status': 'passed', 'findings': []}]}";

#define ERROR(kind) "{'kind': '" kind "', 'severity': 'error'}"
#define NOTE(kind) "{'kind': '" kind "', 'severity': 'note'}"

static const struct {
    const char *basis;
    const char *public_findings;
    const char *hidden_status;
    const char *hidden_findings;
    const char *status;
    double score;     // out of 100
    const char *text; // in the result's JSON
} rows[] = {
    {"auto", ERROR("data-race"), "passed", "", "failed", 65, "'basis': 'forecast'"},
    {"timed", ERROR("data-race"), "passed", "", "failed", 45, "never runs on the device"},
    {"forecast", "", "passed", ERROR("data-race"), "failed", 90, "'status': 'partial'"},
    {"forecast", ERROR("data-race") "," ERROR("barrier-divergence"), "passed", "", "failed", 30,
     "data-race costs 50%, barrier-divergence costs 75%"},
    {"forecast", "", "failed", ERROR("data-race") "," ERROR("wrong-output"), "failed", 80,
     "'max_score': 20.0, 'kind': 'wrong-output'"},
    {"forecast", NOTE("leak"), "passed", "", "failed", 93, "leak costs 10%"},
    {"forecast", NOTE("barrier-divergence"), "passed", "", "passed", 100, "'severity': 'note'"},
    {"forecast", ERROR("uninitialized"), "passed", "", "passed", 100, "'severity': 'note'"},
};

START_TEST(deductions_lower_cases_and_speed)
{
    g_autofree char *settings = g_strdup_printf(rubric, rows[_i].basis);
    write_file("assignments/x/assignment.yaml", settings);
    g_autoptr(Course) course = course_open(make_test_path(""), NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, "x", NULL);
    g_autofree char *text = g_strdup_printf(evidence_template, rows[_i].public_findings,
                                            rows[_i].hidden_status, rows[_i].hidden_findings);
    g_autoptr(json_t) json = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    g_autoptr(Evidence) evidence = evidence_from_json(json);
    ck_assert(assignment && evidence);
    g_autoptr(Result) result = score_evidence(assignment, evidence);
    ck_assert_str_eq(result_status_get_name(result->status), rows[_i].status);
    ck_assert_double_eq(result->score, rows[_i].score);
    ck_assert_double_eq(result->max_score, 100);
    g_autoptr(json_t) stored = result_to_json(result);
    g_autoptr(Result) reloaded = result_from_json(stored);
    g_autoptr(json_t) rewritten = result_to_json(reloaded);
    ck_assert(json_equal(stored, rewritten));
    g_autofree char *stored_text = g_strdelimit(json_dumps(stored, 0), "\"", '\'');
    ASSERT_CONTAINS(stored_text, rows[_i].text);
}
END_TEST

void add_deduction_tests(TCase *tests)
{
    tcase_add_loop_test(tests, deductions_lower_cases_and_speed, 0, G_N_ELEMENTS(rows));
}
