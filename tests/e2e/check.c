// `clgrade check` and the staff's commands, end to end on the small course in tests/data/course.
#include "support.h"
#include "util/json.h"

#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#define IN_COURSE(...)                                                                             \
    CLGRADE(__VA_ARGS__, "--device", "pocl", "--course", make_test_path("course"))

static const char *write_variant(const char *defines)
{
    g_autofree char *solution = read_file("tests/data/course/reference/twice/solution.cl");
    g_autofree char *text = g_strconcat(defines, "\n", solution, NULL);
    return write_file("work/twice.cl", text);
}

#define ALSO(statement) "#define TWICE doubled[i] = 2 * in[i]; " statement

static const struct {
    const char *defines;
    const char *kind;
    const char *first_case;
    const char *message;
    double score;
} faulty_kernels[] = {
    {"#define ADD *total += doubled[i];", "data-race", "some", "total[0]", 10},
    {"#define ADD", "wrong-output", "one", "'total' is wrong", 0},
    {"#define TWICE in[i] = doubled[i] = 0;", "changed-input", "one", "read-only", 0},
    {"#define TWICE if (doubled[i] != 2 * in[i]) doubled[i] = 2 * in[i];", "uninitialized", "one",
     "branch", 0},
    {"#define TWICE", "uninitialized", "one", "ends up in total[0]", 0},
    {ALSO("while (n == 1);"), "timeout", "one", "does not end", 35},
    {ALSO("*(global int *)(long)(n << 8) = 1;"), "out-of-bounds", "one", "null pointer", 0},
    {ALSO("if (n == 777) doubled[n] = 0;"), "out-of-bounds", "secret", "hidden", 75},
    {ALSO("if (n > 1000000) doubled[i + 1] = 0;"), "data-race", "timed", "hidden", 45},
    {ALSO("if (i == 500000) doubled[i]++;"), "wrong-output", "timed", "hidden", 45},
    {ALSO("if (i == 500000) doubled[(long)n << 20] = 0;"), "crash", "timed", "hidden", 45},
    // Only the real buffer, as the first launch left it, leads to the bad access.
    {"#define ADD atomic_add(total + (n > 1000000 && doubled[i] > 0), doubled[i]);",
     "out-of-bounds", "timed", "hidden", 45},
    {"#define ADD int seen = atomic_add(total, 0); if (atomic_cmpxchg(total, seen, seen + "
     "doubled[i]) != seen) return;",
     "wrong-output", "some", "'total' is wrong", 10},
    {ALSO("int big[5000]; big[i % 5000] = 1;"), "limit", "one", "allows 16,384", 0},
    {"#define twice __attribute__((reqd_work_group_size(64, 32, 1))) twice", "limit", "one",
     "allows 1,024", 0},
    {"#define ITEMS_X 0", "limit", "one", "ITEMS_X is 0", 0},
    {"#define add sum", "signature", "one", "no kernel named 'add'", 0},
    {"#define TWICE oops", "compile-error", "", "undeclared", 0},
};

START_TEST(faulty_kernels_get_the_expected_finding_and_score)
{
    copy_course();
    g_auto(Run) run =
        IN_COURSE("check", "twice", write_variant(faulty_kernels[_i].defines), "--json");
    const json_t *finding = require_error(run.json, faulty_kernels[_i].kind);
    ck_assert_str_eq(json_get_string(finding, "case"), faulty_kernels[_i].first_case);
    ASSERT_CONTAINS(json_get_string(finding, "message"), faulty_kernels[_i].message);
    ck_assert_str_eq(json_get_string(run.json, "status"), "failed");
    ck_assert_double_eq(json_get_number(run.json, "score"), faulty_kernels[_i].score);
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(a_correct_kernel_passes_with_times_and_a_forecast)
{
    copy_course();
    write_variant("");
    run_shell("commit work");
    g_auto(Run) run = IN_COURSE("check", make_test_path("work"), "--json");
    ck_assert_msg(run.status == 0, "%s", run.out);
    const json_t *performance = json_object_get(run.json, "performance");
    ck_assert_str_eq(json_get_string(run.json, "assignment"), "twice");
    ck_assert_double_eq(json_get_number(run.json, "score"), 90);
    ck_assert_double_eq(json_get_number(run.json, "max_score"), 90);
    ck_assert_uint_eq(strlen(json_get_string(run.json, "commit")), 40);
    ck_assert_str_eq(json_get_string(performance, "basis"), "forecast");
    ck_assert(json_get_number(performance, "seconds") > 0 &&
              json_get_number(performance, "solution_seconds") > 0);
}
END_TEST

START_TEST(a_student_needs_no_reference)
{
    copy_course();
    run_shell("rm -r course/reference");
    g_auto(Run) run = IN_COURSE("check", write_variant(""));
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.out, "passed, 35 / 35");
    ASSERT_CONTAINS(run.out, "Time on this device: ");
}
END_TEST

// A busy machine may make the ratio unstable, and then there must be no score.
START_TEST(a_course_can_mark_times_on_pocl)
{
    copy_course();
    run_shell("sed -i s/auto/timed/ course/assignments/twice/assignment.yaml");
    g_auto(Run) run = IN_COURSE("check", write_variant(""), "--json");
    const json_t *performance = json_object_get(run.json, "performance");
    if (run.status == 0) {
        ck_assert_str_eq(json_get_string(performance, "basis"), "timed");
        ck_assert_double_eq(json_get_number(run.json, "max_score"), 90);
        ck_assert_double_eq_tol(json_get_number(run.json, "score"),
                                50 + json_get_number(performance, "score"), 0.011);
    } else {
        ASSERT_CONTAINS(json_get_string(run.json, "error"), "unstable");
        ck_assert(json_is_null(json_object_get(run.json, "score")));
    }
}
END_TEST

// In the sanitizer an address has bits that no real one has, so the two executors differ.
START_TEST(a_kernel_that_only_the_device_fails_goes_to_review)
{
    static const char *const kernels[] = {
        ALSO("if ((ulong)in >> 48 == 0) doubled[i] = 0;"),
        ALSO("if ((ulong)in >> 48 == 0) doubled[(long)n << 40] = 0;")};
    copy_course();
    g_auto(Run) run = IN_COURSE("check", write_variant(kernels[_i]), "--json");
    ASSERT_CONTAINS(json_get_string(require_error(run.json, "device-disagrees"), "detail"),
                    _i ? "crashed" : "'total' is wrong");
    ck_assert_str_eq(json_get_string(run.json, "status"), "review");
    ck_assert(json_is_null(json_object_get(run.json, "score")));
}
END_TEST

START_TEST(a_case_too_large_for_the_device_is_an_error)
{
    copy_course();
    run_shell("sed -i 's/cpu: {/cpu: {scratch: 3e8, /' course/assignments/twice/assignment.yaml");
    g_setenv("POCL_MEMORY_LIMIT", "1", true);
    g_auto(Run) run = IN_COURSE("check", write_variant(""), "--json");
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(json_get_string(run.json, "error"), "does not fit");
    ck_assert(json_is_null(json_object_get(run.json, "score")));
}
END_TEST

START_TEST(a_wrong_output_is_attributed_to_the_kernel_that_writes_it)
{
    g_auto(Run) run = CLGRADE("check", "skeletons/running-average", "--json", "--device", "pocl");
    ASSERT_CONTAINS(json_get_string(require_error(run.json, "wrong-output"), "source"),
                    "running_average");
}
END_TEST

START_TEST(a_wrong_signature_shows_the_expected_one)
{
    const char *path =
        write_file("reduce.cl", "kernel void reduce(global float *in, global int *sum, int n) {}");
    g_auto(Run) run = CLGRADE("check", path, "--case", "one", "--device", "pocl");
    ASSERT_CONTAINS(run.out, "reduce.cl:1: error: parameter 1");
    ASSERT_CONTAINS(run.out, "kernel void reduce(global const int *in, global int *sum, int n)");
}
END_TEST

START_TEST(a_hidden_case_prints_only_for_staff)
{
    copy_course();
    const char *path = write_variant(ALSO("if (i == 0) printf(\"n is %d\", n); doubled[n] = 0;"));
    g_auto(Run) hidden = IN_COURSE("check", path, "--case", "secret");
    g_auto(Run) revealed = IN_COURSE("check", path, "--case", "secret", "--reveal");
    ASSERT_CONTAINS(hidden.out, "out-of-bounds");
    ASSERT_ABSENT(hidden.out, "777");
    ASSERT_CONTAINS(revealed.out, "n is 777");
}
END_TEST

static bool is_terminal_output_coloured(void)
{
    int terminal;
    const pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    if (child == 0) {
        execl(get_clgrade_path(), "clgrade", "sanitize",
              "tests/kernels/cases/plain_plus_equals.sim", NULL);
        _exit(EXIT_FAILURE);
    }
    g_autoptr(GString) output = g_string_new(NULL);
    for (char byte; read(terminal, &byte, 1) == 1;)
        g_string_append_c(output, byte);
    waitpid(child, NULL, 0);
    close(terminal);
    ASSERT_CONTAINS(output->str, "data race");
    return strchr(output->str, '\033') != NULL;
}

START_TEST(colour_obeys_no_color)
{
    g_setenv("TERM", "xterm", true);
    g_unsetenv("NO_COLOR");
    ck_assert(is_terminal_output_coloured());
    g_setenv("NO_COLOR", "1", true);
    ck_assert(!is_terminal_output_coloured());
}
END_TEST

START_TEST(validate_reports_a_faulty_kernel_that_passes)
{
    copy_course();
    run_shell("cd course/reference/twice; (echo '// expect: data-race'; cat solution.cl) > "
              "faults/harmless.cl");
    g_auto(Run) run = IN_COURSE("validate", "twice");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "FAIL faults/harmless.cl");
    ASSERT_CONTAINS(run.out, "ok   faults/racy.cl");
}
END_TEST

START_TEST(calibrate_stores_only_a_stable_ratio)
{
    copy_course();
    run_shell("sed -i s/auto/timed/ course/assignments/twice/assignment.yaml");
    g_auto(Run) run = IN_COURSE("calibrate", "twice");
    const bool stored =
        g_file_test(make_test_path("course/reference/twice/timings"), G_FILE_TEST_IS_DIR);
    ck_assert_int_eq(run.status, stored ? 0 : 2);
    ASSERT_CONTAINS(stored ? run.out : run.err, stored ? "twice, timed:" : "unstable");
}
END_TEST

START_TEST(doctor_finds_a_missing_device)
{
    g_auto(Run) healthy = CLGRADE("doctor", "--device", "pocl");
    ck_assert_msg(healthy.status == 0, "%s", healthy.out);
    g_unsetenv("OCL_ICD_FILENAMES");
    g_setenv("OCL_ICD_VENDORS", make_test_path(""), true);
    g_auto(Run) without_drivers = CLGRADE("doctor");
    ck_assert_int_eq(without_drivers.status, 2);
    ASSERT_CONTAINS(without_drivers.out, "pocl-opencl-icd");
}
END_TEST

START_TEST(mistyped_commands_get_help)
{
    static const char *const typos[][3] = {{"chek", NULL, "did you mean 'check'"},
                                           {"check", "histgram", "did you mean 'histogram'"},
                                           {"check", "no/such.cl", "no file or directory"},
                                           {"grade", "reduce", "usage: clgrade grade"}};
    g_auto(Run) run = CLGRADE(typos[_i][0], typos[_i][1]);
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, typos[_i][2]);
}
END_TEST

void add_check_tests(TCase *tests)
{
    tcase_add_loop_test(tests, faulty_kernels_get_the_expected_finding_and_score, 0,
                        G_N_ELEMENTS(faulty_kernels));
    tcase_add_test(tests, a_correct_kernel_passes_with_times_and_a_forecast);
    tcase_add_test(tests, a_student_needs_no_reference);
    tcase_add_test(tests, a_course_can_mark_times_on_pocl);
    tcase_add_loop_test(tests, a_kernel_that_only_the_device_fails_goes_to_review, 0, 2);
    tcase_add_test(tests, a_case_too_large_for_the_device_is_an_error);
    tcase_add_test(tests, a_wrong_output_is_attributed_to_the_kernel_that_writes_it);
    tcase_add_test(tests, a_wrong_signature_shows_the_expected_one);
    tcase_add_test(tests, a_hidden_case_prints_only_for_staff);
    tcase_add_test(tests, colour_obeys_no_color);
    tcase_add_test(tests, validate_reports_a_faulty_kernel_that_passes);
    tcase_add_test(tests, calibrate_stores_only_a_stable_ratio);
    tcase_add_test(tests, doctor_finds_a_missing_device);
    tcase_add_loop_test(tests, mistyped_commands_get_help, 0, 4);
}
