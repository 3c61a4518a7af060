// The checks on a program's output, and the comparison of two runs' results.
#include "evaluate/output_check.h"
#include "model/device_activity.h"
#include "model/finding.h"
#include "support.h"

static const struct {
    const char *expected;
    const char *actual;
    const char *message; // NULL if the output is correct
    double relative_tolerance;
    OutputTolerance tolerance;
} comparisons[] = {
    {"1 2\n3\n", "1  2 3"},
    {"\xef\xbb\xbf"
     "a = 1\r\n",
     "a=1.0\n"},
    {"0.000 1e3 nan -inf", "-0.000 1000 -nan -inf"},
    {"Time: 5 ms\nx 1\n", "x 1\nTime: 7 ms\nTime: 8 ms"},
    {"c[0]=100,c[1]=200", "c[0]=100.05,c[1]=200", NULL, 1e-3},
    {"100 200", "100 200.3", "line 1 of stdout (number 2): expected 200, got 200.3", 1e-3},
    {"1\n2\n", "Time\n1\nnan\n", "line 3 of stdout (number 2): expected 2, got nan", 1},
    {"1 2", "1", "line 1 of stdout (number 2): expected 2, got the end of the output"},
    {"1", "1\nDone", "line 2 of stdout: expected the end of the output, got 'Done'"},
    {"Success", "success", "line 1 of stdout: expected 'Success', got 'success'"},
    {"9007199254740993", "9007199254740992", "expected 9007199254740993, got 9007199254740992"},
    {"1e999f", "2e999f", "expected '1e999', got '2e999'"},
    {"1 2 3 4", "1 2 3 9", NULL, 0, {.wrong_fraction = 0.25}},
    {"1 2 3 4", "1 2 8 9", "expected 3, got 8", 0, {.wrong_fraction = 0.25}},
    {"1 2 3 4", "1 2 3", "got the end of the output", 0, {.wrong_fraction = 0.25}},
    {"1 2", "1.1 2.1", NULL, 0, {.mean_error = 0.2}},
    {"1 2", "1.1 2.1", "are not accurate enough", 1, {.mean_error = 0.05}},
};

static ProgramRun *make_run(OutputCheck **check)
{
    ProgramRun *run = program_run_new("case");
    *check = output_check_new();
    (*check)->contains = g_new0(char *, 2);
    (*check)->excludes = g_new0(char *, 2);
    (*check)->expected_source = EXPECTED_STORED;
    g_ptr_array_add(run->checks, *check);
    return run;
}

static void assert_output(const OutputCheck *check, const void *expected, size_t expected_size,
                          const void *actual, size_t actual_size, const char *message)
{
    g_autoptr(GBytes) expected_bytes = g_bytes_new(expected, expected_size);
    g_autoptr(GBytes) actual_bytes = g_bytes_new(actual, actual_size);
    g_autoptr(GPtrArray) findings = findings_new();
    const OutputVerdict verdict = output_check_apply(check, expected_bytes, actual_bytes, findings);
    const Finding *finding = findings_get_first_error(findings);
    ck_assert_msg((verdict == OUTPUT_CORRECT) == !message && !finding == !message, "%s, not %s",
                  finding ? finding->message : "correct", message ? message : "correct");
    if (message)
        ASSERT_CONTAINS(finding->message, message);
}

static void assert_text(const OutputCheck *check, const char *expected, const char *actual,
                        const char *message)
{
    assert_output(check, expected, strlen(expected), actual, strlen(actual), message);
}

START_TEST(text_is_compared_token_by_token)
{
    OutputCheck *check;
    ProgramRun *run = make_run(&check);
    g_ptr_array_add(check->ignored_lines, g_regex_new("^Time", G_REGEX_RAW, 0, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        check->relative_tolerance = comparisons[i].relative_tolerance;
        check->tolerance = comparisons[i].tolerance;
        assert_text(check, comparisons[i].expected, comparisons[i].actual, comparisons[i].message);
    }
    check->expected_source = EXPECTED_NONE;
    check->contains[0] = g_strdup("Success");
    check->excludes[0] = g_strdup("Mismatch");
    assert_text(check, "", "Success!\n", NULL);
    assert_text(check, "", "", "stdout does not contain 'Success'");
    assert_text(check, "", "a\nMismatch at 3\nSuccess!\n", "line 2 of stdout contains 'Mismatch'");
    program_run_free(run);
}
END_TEST

START_TEST(a_binary_file_has_a_header_and_elements)
{
    OutputCheck *check;
    ProgramRun *run = make_run(&check);
    check->is_binary = true;
    check->element_type = CLG_USHORT;
    check->header_bytes = 1;
    check->absolute_tolerance = 1;
    assert_output(check, "P\1\0\5\0", 5, "P\2\0\4\0", 5, NULL);
    assert_output(check, "P\1\0\5\0", 5, "P\1\0\7\0", 5, "element 1 of stdout: expected 5, got 7");
    assert_output(check, "P\1\0\5\0", 5, "Q\1\0\5\0", 5, "byte 0 of stdout: expected 80, got 81");
    assert_output(check, "P\1\0\5", 4, "P\1\0\6", 4, "byte 3 of stdout");
    assert_output(check, "P\1\0\5\0", 5, "P\1\0", 3, "expected 5 bytes, got 3");
    assert_output(check, "", 0, "", 0, NULL);
    program_run_free(run);
}
END_TEST

static bool shares_result(const float *left, size_t left_count, const float *right,
                          size_t right_count)
{
    g_autoptr(DeviceActivity) left_activity = device_activity_new();
    g_autoptr(DeviceActivity) right_activity = device_activity_new();
    device_activity_summarize_result(left_activity, left, left_count * sizeof *left);
    device_activity_summarize_result(right_activity, right, right_count * sizeof *right);
    return device_activity_shares_result(left_activity, right_activity);
}

START_TEST(results_match_up_to_order_rounding_and_reduction)
{
    const float values[] = {1.5F, 2, 30, 4};
    ck_assert(shares_result(values, 4, (const float[]){30.0001F, 4, 2, 1.5F}, 4));
    ck_assert(shares_result(values, 4, (const float[]){37.5F}, 1));
    ck_assert(shares_result(values, 4, (const float[]){30}, 1));
    ck_assert(!shares_result(values, 4, (const float[]){3, 4, 60, 8}, 4));
    ck_assert(!shares_result(values, 4, (const float[]){42}, 1));
}
END_TEST

// The solution reduces 1000 inputs to `expected`. Each row of `blocks` is one launch's result.
static bool shares_reduction(const float (*blocks)[2], size_t block_count, const float expected[2])
{
    g_autoptr(DeviceActivity) actual = device_activity_new();
    g_autoptr(DeviceActivity) solution = device_activity_new();
    actual->launch_count = (int64_t)block_count;
    solution->input_bytes = 1000 * sizeof(float);
    for (size_t i = 0; i < block_count; i++)
        device_activity_summarize_result(actual, blocks[i], sizeof blocks[i]);
    device_activity_summarize_result(solution, expected, 2 * sizeof *expected);
    return device_activity_shares_result(actual, solution);
}

START_TEST(reductions_match_across_partitions_and_repetitions)
{
    const float expected[] = {-3, 13};
    ck_assert(shares_reduction((const float[][2]){{4, 6}}, 1, expected));
    ck_assert(shares_reduction((const float[][2]){{1, 13}}, 1, expected));
    ck_assert(shares_reduction((const float[][2]){{1, 2}, {3, 4}}, 2, expected));
    ck_assert(shares_reduction((const float[][2]){{77, 70}, {1, 2}, {3, 4}}, 3, expected));
    ck_assert(shares_reduction((const float[][2]){{0, 0}, {-6, 26}}, 2, expected));
    ck_assert(!shares_reduction((const float[][2]){{-6, 26}}, 1, expected));
    ck_assert(!shares_reduction((const float[][2]){{1, 2}, {3, 5}}, 2, expected));
}
END_TEST

void add_output_check_tests(TCase *tests)
{
    tcase_add_test(tests, text_is_compared_token_by_token);
    tcase_add_test(tests, a_binary_file_has_a_header_and_elements);
    tcase_add_test(tests, results_match_up_to_order_rounding_and_reduction);
    tcase_add_test(tests, reductions_match_across_partitions_and_repetitions);
}
