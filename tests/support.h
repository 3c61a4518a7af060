// What the test suites share. Tests run from the repository's root, each in a process of its own.
#pragma once

#include "executor/sanitizer_client.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"
#include "sandbox/shared_memory.h"
#include "submission/read_result.h"

#include <check.h>

#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "'%s' is not in: %.2000s", part, text)
#define ASSERT_ABSENT(text, part)                                                                  \
    ck_assert_msg(strstr(text, part) == NULL, "'%s' is in: %.2000s", part, text)
// For a call whose last argument is `&error`.
#define ASSERT_SUCCEEDS(call) ck_assert_msg(call, "%s", error ? error->message : #call)

void add_advice_tests(TCase *tests);
void add_forecast_model_tests(TCase *tests);
void add_authoring_tests(TCase *tests);
void add_thread_tests(TCase *tests);
void add_util_tests(TCase *tests);
void add_builtin_tests(TCase *tests);
void add_check_tests(TCase *tests);
void add_class_tests(TCase *tests);
void add_gradebook_tests(TCase *tests);
void add_compare_tests(TCase *tests);
void add_output_check_tests(TCase *tests);
void add_confined_tests(TCase *tests);
void add_course_tests(TCase *tests);
void add_cuda_oracle_tests(TCase *tests);
void add_deduction_tests(TCase *tests);
void add_forecast_tests(TCase *tests);
void add_fuzz_tests(TCase *tests);
void add_submission_tests(TCase *tests);
void add_launch_tests(TCase *tests);
void add_opencl_fuzz_tests(TCase *tests);
void add_oracle_tests(TCase *tests);
void add_profile_tests(TCase *tests);
void add_program_course_tests(TCase *tests);
void add_program_submission_tests(TCase *tests);
void add_reference_tests(TCase *tests);
void add_report_tests(TCase *tests);
void add_sandbox_tests(TCase *tests);
void add_sanitize_tests(TCase *tests);
void add_scenario_tests(TCase *tests, const char *directory);
void add_score_tests(TCase *tests);
void add_session_tests(TCase *tests);
void add_slow_kernel_tests(TCase *tests);
void add_verdict_tests(TCase *tests);
void add_virtual_device_tests(TCase *tests);

// Each test has a directory of its own. The paths that these return last as long as the test.
void test_directory_set_up(void);
void test_directory_tear_down(void);
const char *make_test_path(const char *name);
const char *write_file(const char *name, const char *text);
char *read_file(const char *path);
// Runs a shell script in the test's directory, after tests/prelude.sh. It must succeed.
void run_shell(const char *script);
void copy_course(void); // tests/data/course, to "course" in the test's directory

typedef struct {
    int status;
    char *out;
    char *err;
    json_t *json; // the output, if it is JSON
} Run;

void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)
const char *get_clgrade_path(void);
Run run_program(const char *const *command);
#define CLGRADE(...) run_program((const char *const[]){get_clgrade_path(), __VA_ARGS__, NULL})

// The first error of that kind in a result, which must be there.
const json_t *require_error(const json_t *result, const char *kind);
// The kinds of the findings, with "?" after an `unreadable` note, and then the files' texts.
char *describe_submission(const Submission *submission);
Sources *make_sources(const char *text);

// A compiled source in a sanitizer, for tests that run many of its kernels.
typedef struct {
    SharedMemory shared_memory;
    Sanitizer *sanitizer;
    Program *program;
} Compiled;

void compiled_open(Compiled *compiled, const char *source);
// The suffix of `file_name` selects the language.
void compiled_open_file(Compiled *compiled, const char *file_name, const char *source);
void compiled_clear(Compiled *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)
// Reads a launch in .sim syntax, from the kernel's name on, and fills the shared memory for it.
Plan *compiled_make_plan(Compiled *compiled, const char *launch);
