// CK_RUN_CASE=NAME runs one group of tests. With any argument, it only lists the groups.
#include "support.h"
#include "util/fs.h"

#include <stdio.h>
#include <stdlib.h>

#define TEST_TIMEOUT_SECONDS 600 // detects hangs; no test asserts on speed
#define SCENARIO_DIRECTORY "tests/e2e"

static TCase *add_group(Suite *suite, const char *name, bool prints_name)
{
    if (prints_name)
        puts(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TEST_TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, test_directory_set_up, test_directory_tear_down);
    suite_add_tcase(suite, tests);
    return tests;
}

int main(int argc, char **)
{
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } groups[] = {
        {"util", add_util_tests},
        {"score", add_score_tests},
        {"deductions", add_deduction_tests},
        {"compare", add_compare_tests},
        {"output-check", add_output_check_tests},
        {"course", add_course_tests},
        {"program-course", add_program_course_tests},
        {"program-submission", add_program_submission_tests},
        {"submission", add_submission_tests},
        {"class", add_class_tests},
        {"gradebook", add_gradebook_tests},
        {"report", add_report_tests},
        {"sandbox", add_sandbox_tests},
        {"confined", add_confined_tests},
        {"session", add_session_tests},
        {"fuzz", add_fuzz_tests},
        {"opencl-fuzz", add_opencl_fuzz_tests},
        {"verdicts", add_verdict_tests},
        {"oracle", add_oracle_tests},
        {"threads", add_thread_tests},
        {"virtual-device", add_virtual_device_tests},
        {"builtins", add_builtin_tests},
        {"sanitize", add_sanitize_tests},
        {"check", add_check_tests},
        {"launch", add_launch_tests},
        {"authoring", add_authoring_tests},
        {"profile", add_profile_tests},
        {"advice", add_advice_tests},
        {"forecast-model", add_forecast_model_tests},
        {"forecast", add_forecast_tests},
        {"reference", add_reference_tests},
        {"slow", add_slow_kernel_tests},
    };
    Suite *suite = suite_create("clgrade");
    const bool lists_groups = argc > 1;
    g_auto(GStrv) scenario_groups = directory_list(SCENARIO_DIRECTORY, NULL);
    if (!scenario_groups)
        return EXIT_FAILURE;
    for (GStrv name = scenario_groups; *name; name++) {
        g_autofree char *directory = g_build_filename(SCENARIO_DIRECTORY, *name, NULL);
        if (g_file_test(directory, G_FILE_TEST_IS_DIR))
            add_scenario_tests(add_group(suite, *name, lists_groups), directory);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        groups[i].add(add_group(suite, groups[i].name, lists_groups));
    SRunner *runner = srunner_create(suite);
    if (!lists_groups)
        srunner_run_all(runner, CK_ENV);
    const bool passed =
        lists_groups || (srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0);
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
