// Assignment files, seeds and stored timings.
#include "course/course.h"
#include "course/assignment.h"
#include "course/data_files.h"
#include "course/recording.h"
#include "course/timings.h"
#include "model/plan.h"
#include "model/rubric.h"
#include "serialize/params.h"
#include "support.h"
#include "util/json.h"

#define ONE_CASE "cases: [{name: a, marks: 1}]\n"

static const struct {
    const char *text;
    const char *message;
} invalid_assignments[] = {
    {"", ":1: 'cases' is missing"},
    {"cases: []\n", "at least one case"},
    {ONE_CASE "preformance: {}\n", ":2: 'preformance' is not a setting"},
    {ONE_CASE ONE_CASE, ":2: 'cases' is given twice"},
    {ONE_CASE "---\n" ONE_CASE, ":3: a second document"},
    {"cases:\n\t- name: a\n", ":2: found character"},
    {ONE_CASE "title: caf\xe9\n", ":2: incomplete UTF-8"},
    {"cases: [{name: a, marks: \"1,5\"}]\n", "'1,5' is not a number"},
    {"cases: [{name: a, marks: -1}]\n", "less than 0"},
    {"cases: [{name: a, marks: 1, params: {n: [1]}}]\n", "a single value"},
    {ONE_CASE "deductions: {wrong-output: 0.5}\n", ":2: 'wrong-output' is not a setting"},
    {ONE_CASE "deductions: {data-race: 25}\n", "'25' is not a fraction from 0 to 1"},
    {ONE_CASE "deductions: {data-race: half}\n", "'half' is not a fraction"},
    {"cases: [{name: a, marks: 1}, {name: a, marks: 1}]\n", "two cases named 'a'"},
    {ONE_CASE "performance: {marks: 5}\n", "need a 'timed' case"},
    {ONE_CASE "performance: {basis: yes}\n", "the basis is one of"},
};

START_TEST(invalid_assignments_report_their_line)
{
    write_file("assignments/x/assignment.yaml", invalid_assignments[_i].text);
    g_autoptr(Course) course = course_open(make_test_path(""), NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Assignment) assignment = assignment_open(course, "x", &error);
    ck_assert_ptr_null(assignment);
    ASSERT_CONTAINS(error->message, invalid_assignments[_i].message);
}
END_TEST

START_TEST(bom_crlf_and_exponents_are_accepted)
{
    write_file("assignments/x/assignment.yaml",
               "\xef\xbb\xbf"
               "timed: {marks: 1, gpu: {}, cpu: {}}\r\ncases:\r\n"
               "  - {name: a, marks: 1.5, params: {n: 1e6}}  # large\r\n");
    write_file("reference/x/hidden.yaml", "cases: [{name: h, marks: 2}]");
    write_file("course.yaml", "gpu: {work_group_size: 256}");
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(make_test_path(""), &error);
    g_autoptr(Assignment) assignment = course ? assignment_open(course, "x", &error) : NULL;
    ASSERT_SUCCEEDS(assignment);
    ck_assert_uint_eq(course->limits.group_size, 256);
    ck_assert_int_eq(params_find(assignment_find_case(assignment, "a")->params, "n")->integer,
                     1000000);
    ck_assert_double_eq(assignment_find_case(assignment, "a")->marks, 1.5);
    ck_assert_int_eq(((const Case *)assignment->cases->pdata[1])->role, CASE_HIDDEN);
    ck_assert_int_eq(((const Case *)assignment->cases->pdata[2])->role, CASE_TIMED);
}
END_TEST

START_TEST(each_course_has_a_distinct_stable_secret)
{
    run_shell("mkdir -p a/assignments a/reference b/assignments b/reference");
    g_autoptr(Course) a = course_open(make_test_path("a"), NULL);
    g_autoptr(Course) b = course_open(make_test_path("b"), NULL);
    g_autofree char *first = course_get_secret(a, NULL);
    g_autofree char *again = course_get_secret(a, NULL);
    g_autofree char *other = course_get_secret(b, NULL);
    ck_assert_str_eq(first, again);
    ck_assert_str_ne(first, other);
}
END_TEST

static bool has_timings(const Assignment *assignment, const char *device)
{
    ReferenceTimings timings;
    ck_assert(timings_load(assignment, device, &timings, NULL));
    return timings.baseline_ratio == 9;
}

START_TEST(timings_are_valid_until_the_code_changes)
{
    run_shell("cp -r \"$ROOT\"/tests/data/course/* .");
    g_autoptr(Course) course = course_open(make_test_path(""), NULL);
    g_autoptr(Assignment) assignment = assignment_open(course, "twice", NULL);
    const ReferenceTimings timings = {{"Some GPU"}, .baseline_ratio = 9};
    ck_assert(timings_save(assignment, &timings, NULL));
    run_shell("echo '// a remark' >> reference/twice/solution.cl");
    ck_assert(has_timings(assignment, "Some GPU"));
    ck_assert(!has_timings(assignment, "Other GPU"));
    run_shell("echo '#define ITEMS_X 2' >> reference/twice/solution.cl");
    ck_assert(!has_timings(assignment, "Some GPU"));
}
END_TEST

static void declare_output_of_size_n(ClgCase *test)
{
    clg_output(test, "out", CLG_INT, (size_t)clg_param(test, "n"));
    clg_launch(test, &(ClgLaunch){"k", .size = {1}, .args = {CLG_BUFFER("out")}});
}

START_TEST(harness_errors_are_reported)
{
    static const char *const cases[][2] = {
        {"{}", "needs the parameter 'n'"},
        {"{\"n\": 1, \"m\": 1}", "never reads the parameter 'm'"},
        {"{\"n\": 2.5}", "'n' is not an integer"},
        {"{\"n\": 3000000000}", "'n' is not an integer from -2147483648 to 2147483647"},
        {"{\"n\": \"ten\"}", "'n' is not an integer"},
        {"{\"n\": 0}", "is empty"},
        {"{\"n\": -1}", "limit of 4 GiB"}};
    g_autoptr(json_t) json = json_loads(cases[_i][0], 0, NULL);
    g_autoptr(Params) params = params_new();
    params_add_from_json(params, json);
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = plan_record(declare_output_of_size_n, &(HarnessInput){params}, &error);
    ck_assert_ptr_null(plan);
    ASSERT_CONTAINS(error->message, cases[_i][1]);
}
END_TEST

// The count of the numbers and their sum, or else the error.
static const char *const number_files[][2] = {
    {"\xef\xbb\xbf# (2, 2)\r\n1, 2.5\r\n\r\n-3e0,\t\"4\" # last\r\n", "4 4.5"},
    {"1;2\n;;\n3\t4 5", "5 15"},
    {"", "0 0"},
    {"1\nwidth,height\n", "numbers:2: this line has text that is not a number"},
    {"1,5;2,5\n", "numbers:1: this line has commas and other delimiters"},
    {"1,5\t2,5\n", "numbers:1: this line has commas and other delimiters"},
    {"1,5 2,5\n", "numbers:1: this line has commas and other delimiters"},
    {"1,,2\n", "numbers:1: this line has an empty field"},
    {"1,2,\n", "numbers:1: this line ends with an empty field"},
    {"#N/A,1\n", "numbers:1: this line has text that is not a number"},
    {"1 #DIV/0!\n", "numbers:1: this line has text that is not a number"},
    {"1-2\n", "numbers:1: this line has text that is not a number"},
};

START_TEST(number_files_are_read_or_refused)
{
    for (size_t i = 0; i < G_N_ELEMENTS(number_files); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GArray) numbers =
            data_file_read_numbers(write_file("numbers", number_files[i][0]), &error);
        double sum = 0;
        for (guint j = 0; numbers && j < numbers->len; j++)
            sum += g_array_index(numbers, double, j);
        g_autofree char *outcome =
            numbers ? g_strdup_printf("%u %g", numbers->len, sum) : g_strdup(error->message);
        ASSERT_CONTAINS(outcome, number_files[i][1]);
    }
}
END_TEST

void add_course_tests(TCase *tests)
{
    tcase_add_test(tests, number_files_are_read_or_refused);
    tcase_add_loop_test(tests, invalid_assignments_report_their_line, 0,
                        G_N_ELEMENTS(invalid_assignments));
    tcase_add_test(tests, bom_crlf_and_exponents_are_accepted);
    tcase_add_test(tests, each_course_has_a_distinct_stable_secret);
    tcase_add_test(tests, timings_are_valid_until_the_code_changes);
    tcase_add_loop_test(tests, harness_errors_are_reported, 0, 7);
}
