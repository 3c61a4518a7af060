// Marks from made-up evidence, so that no test depends on a real time.
#include "score/score.h"
#include "course/assignment.h"
#include "course/course.h"
#include "evaluate/statistics.h"
#include "model/evidence.h"
#include "model/result.h"
#include "model/roster.h"
#include "report/class.h"
#include "report/class_row.h"
#include "report/redact.h"
#include "serialize/evidence.h"
#include "serialize/result.h"
#include "support.h"
#include "util/json.h"

static const char rubric[] = "cases: [{name: a, marks: 30}, {name: b, marks: 20}]\n"
                             "timed: {marks: 10, gpu: {}, cpu: {}}\n"
                             "performance: {marks: 40, full_marks_at: 1.25, basis: %s}\n";

static const char evidence_template[] =
    "{'can_time': %s, 'profile': {'forecast': {'seconds': 10}}, "
    "'figures': {'solution': {'seconds': 2}, 'baseline': {'seconds': 40}}, 'findings': [], "
    "'baseline_ratio': %g, 'timing': %s, 'cases': ["
    "{'name': 'a', 'status': 'passed', 'findings': []},"
    "{'name': 'b', 'secret': true, 'printed': '31337', 'status': '%s', 'findings': [%s]},"
    "{'name': 'timed', 'status': 'passed', 'findings': []}]}";

static Result *score_template(const char *basis, const char *device, double baseline,
                              const char *timing, const char *finding)
{
    g_autofree char *settings = g_strdup_printf(rubric, basis);
    write_file("assignments/x/assignment.yaml", settings);
    g_autoptr(Course) course = course_open(make_test_path(""), NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, "x", NULL);
    g_autofree char *text =
        g_strdup_printf(evidence_template, g_str_equal(device, "gpu") ? "true" : "false", baseline,
                        timing, finding[0] ? "failed" : "passed", finding);
    g_autoptr(json_t) json = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    g_autoptr(Evidence) evidence = evidence_from_json(json);
    ck_assert(assignment && evidence);
    return score_evidence(assignment, evidence);
}

#define STABLE(ratio) "{'stable': true, 'ratio': " #ratio "}"

static const struct {
    const char *basis, *device;
    double baseline;
    const char *timing, *finding, *status;
    double score, max_score; // a negative score for none
} marks[] = {
    {"auto", "gpu", 20, STABLE(1.25), "", "passed", 100, 100},
    {"auto", "gpu", 20, STABLE(5), "", "passed", 80, 100},    // halfway in log time
    {"auto", "gpu", 20, STABLE(19.7), "", "passed", 60, 100}, // the baseline, with noise
    {"auto", "gpu", 20, STABLE(25), "", "passed", 60, 100},
    {"auto", "gpu", 20, "null", "", "passed", 60, 100},
    {"auto", "gpu", 2, STABLE(1), "", "passed", 60, 60},     // too narrow a scale
    {"auto", "cpu", 20, STABLE(0.1), "", "passed", 80, 100}, // the forecast, whatever the time
    {"forecast", "gpu", 20, STABLE(1), "", "passed", 80, 100},
    {"timed", "cpu", 20, STABLE(5), "", "passed", 80, 100},
    {"none", "gpu", 20, STABLE(1), "", "passed", 60, 60},
    {"auto", "gpu", 20, "{'stable': false, 'ratio': 1}", "", "error", -1, 100},
    {"auto", "cpu", 20, "{'stable': false, 'ratio': 1}", "", "passed", 80, 100},
    {"auto", "gpu", 20, "{'stable': true, 'ratio': 0.01, 'under_floor': true}", "", "review", -1,
     100},
    {"auto", "gpu", 20, STABLE(1), "{'kind': 'data-race', 'severity': 'error'}", "failed", 80, 100},
    {"auto", "gpu", 20, "null", "{'kind': 'device-disagrees', 'severity': 'error'}", "review", -1,
     100},
    {"auto", "gpu", 20, "null", "{'kind': 'unsupported', 'severity': 'error'}", "error", -1, 100},
};

START_TEST(evidence_gets_its_marks)
{
    g_autoptr(Result) scored = score_template(marks[_i].basis, marks[_i].device, marks[_i].baseline,
                                              marks[_i].timing, marks[_i].finding);
    g_autoptr(json_t) result = result_to_json(scored);
    g_autoptr(Result) reloaded = result_from_json(result);
    g_autoptr(json_t) rewritten = result_to_json(reloaded);
    ck_assert(json_equal(result, rewritten));
    ck_assert_str_eq(json_get_string(result, "status"), marks[_i].status);
    ck_assert_double_eq(json_get_number(result, "max_score"), marks[_i].max_score);
    if (marks[_i].score < 0)
        ck_assert(json_is_null(json_object_get(result, "score")));
    else
        ck_assert_double_eq(json_get_number(result, "score"), marks[_i].score);
}
END_TEST

START_TEST(secret_cases_keep_only_name_kind_and_line)
{
    g_autoptr(Result) result =
        score_template("auto", "cpu", 0, "null",
                       "{'kind': 'wrong-output', 'severity': 'error', 'line': 9, "
                       "'message': '31337', 'detail': '31337', "
                       "'hint': '31337', 'launch': '31337', 'label': '31337', "
                       "'count': 31337, 'other': {'label': '31337'}}");
    report_redact(result);
    g_autoptr(json_t) view = result_to_json(result);
    g_autofree char *text = json_dumps(view, 0);
    ASSERT_ABSENT(text, "31337");
    ck_assert_uint_eq(json_get_unsigned(require_error(view, "wrong-output"), "line"), 9);
    ck_assert_str_eq(json_get_string(require_error(view, "wrong-output"), "case"), "b");
}
END_TEST

// The ranks are those of the sign test's 95% interval.
START_TEST(median_interval_uses_order_statistics)
{
    static const size_t ranks[][2] = {{3, 1}, {6, 1}, {9, 2}, {20, 6}, {41, 14}};
    const size_t count = ranks[_i][0];
    double values[41];
    for (size_t i = 0; i < count; i++)
        values[i] = (double)(count - i);
    const Estimate estimate = estimate_median(values, count);
    ck_assert_double_eq(estimate.median, (double)(count + 1) / 2);
    ck_assert_double_eq(estimate.low, (double)ranks[_i][1]);
    ck_assert_double_eq(estimate.high, (double)(count + 1 - ranks[_i][1]));
}
END_TEST

START_TEST(csv_keeps_text_as_text_and_no_mark_empty)
{
    g_autoptr(Student) student = student_new("=cmd(\"a,b\")");
    student->full_name = g_strdup("+1 Ada");
    g_autoptr(Result) result = result_new();
    result->status = RESULT_ERROR;
    result->max_score = 60;
    result->error = g_strdup("@risk");
    g_autoptr(GPtrArray) rows = class_rows_new();
    class_rows_add(rows, student, result);
    g_autofree char *csv = report_class_csv(rows);
    ck_assert_str_eq(strchr(csv, '\n'),
                     "\n\"'=cmd(\"\"a,b\"\")\",error,,60,none,,,,'@risk,'+1 Ada,,,\n");
}
END_TEST

#define PROGRAM_WORK "'active_lanes': 1000, 'data_sectors': 100, "

// The solution has that work, 500 flops and a total time of 2. A reason is "" if the rule holds.
static const struct {
    const char *condition, *tally, *reason, *status;
} program_rules[] = {
    {"max_launches: 2", PROGRAM_WORK "'program': {'launches': 3}",
     "3 launches, and the limit is 2"},
    {"max_transfers_to_device: 1",
     PROGRAM_WORK "'program': {'transfers_to_device': 1, 'transfers_to_host': 2}", ""},
    {"max_transfers_to_host: 1", PROGRAM_WORK "'program': {'transfers_to_host': 2}",
     "2 transfers to the host"},
    {"max_bytes_to_device: 4096", PROGRAM_WORK "'program': {'bytes_to_device': 4097}",
     "4,097 bytes go to the device"},
    {"max_bytes_to_host: 0", PROGRAM_WORK "'program': {'bytes_to_host': 4}",
     "4 bytes go to the host"},
    {"max_pageable_bytes: 0", PROGRAM_WORK "'program': {'pageable_bytes': 4}", "pageable"},
    {"max_migrated_bytes: 0", PROGRAM_WORK "'program': {'migrated_bytes': 4}", "migrate"},
    {"min_overlap: 0.5", PROGRAM_WORK "'program': {'overlap': 0.499}", "is 49.9%"},
    {"max_total_time: 1.5", PROGRAM_WORK "'program': {'total_seconds': 3}", ""},
    {"max_total_time: 1.5", PROGRAM_WORK "'program': {'total_seconds': 3.1}", "the limit is 3"},
    // Fewer instructions for the same arithmetic are an optimization. Less of both is suspect.
    {"max_launches: 1", "'active_lanes': 100, 'data_sectors': 100, 'program': {'flops': 500}", ""},
    {"max_launches: 1", "'active_lanes': 400, 'data_sectors': 100, 'program': {'flops': 100}", "",
     "review"},
    {"max_launches: 1", "'active_lanes': 1000, 'data_sectors': 30, 'program': {'flops': 500}", "",
     "review"},
};

START_TEST(program_totals_decide_rules)
{
    g_autofree char *settings = g_strdup_printf(
        "program: {files: [main.c]}\ncases: [{name: a, marks: 1, stdout: {contains: [x]}}]\n"
        "rules: [{name: r, marks: 1, %s}]\n",
        program_rules[_i].condition);
    write_file("assignments/x/assignment.yaml", settings);
    write_file("skeletons/x/main.c", "");
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(make_test_path(""), NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, "x", &error);
    ASSERT_SUCCEEDS(assignment);
    g_autofree char *text = g_strdup_printf(
        "{'profile': {'tally': {%s}}, 'findings': [], 'baseline_ratio': 0, "
        "'figures': {'solution': {" PROGRAM_WORK "'flops': 500, 'total_seconds': 2}}, "
        "'cases': [{'name': 'a', 'status': 'passed', 'findings': []}]}",
        program_rules[_i].tally);
    g_autoptr(json_t) json = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    g_autoptr(Evidence) evidence = evidence_from_json(json);
    g_autoptr(Result) result = score_evidence(assignment, evidence);
    const RuleScore *rule = result->rules->pdata[0];
    ck_assert_double_eq(rule->score, program_rules[_i].reason[0] ? 0 : 1);
    ASSERT_CONTAINS(rule->failure_reason ? rule->failure_reason : "", program_rules[_i].reason);
    ck_assert_str_eq(result_status_get_name(result->status),
                     program_rules[_i].status ? program_rules[_i].status : "passed");
}
END_TEST

void add_score_tests(TCase *tests)
{
    tcase_add_loop_test(tests, evidence_gets_its_marks, 0, G_N_ELEMENTS(marks));
    tcase_add_loop_test(tests, program_totals_decide_rules, 0, G_N_ELEMENTS(program_rules));
    tcase_add_test(tests, secret_cases_keep_only_name_kind_and_line);
    tcase_add_loop_test(tests, median_interval_uses_order_statistics, 0, 5);
    tcase_add_test(tests, csv_keeps_text_as_text_and_no_mark_empty);
}
