// The settings and files of program assignments.
#include "course/assignment.h"
#include "course/course.h"
#include "course/fingerprint.h"
#include "course/program_files.h"
#include "course/program_layout.h"
#include "course/program_spec.h"
#include "course/timings.h"
#include "model/sources.h"
#include "support.h"

#define PROGRAM "program: {files: [main.c]}\n"
#define CASE_WITH(settings) PROGRAM "cases: [{name: a, marks: 1, " settings "}]\n"

static Assignment *open_assignment(const char *settings, GError **error)
{
    static Course *course;
    write_file("assignments/x/assignment.yaml", settings);
    course = course ? course : course_open(make_test_path(""), error);
    return course ? assignment_open(course, "x", error) : NULL;
}

static void assert_paths(const GPtrArray *files, const char *expected)
{
    g_autoptr(GString) paths = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++)
        g_string_append_printf(paths, "%s%s", i ? " " : "",
                               ((const CourseFile *)files->pdata[i])->path);
    ck_assert_str_eq(paths->str, expected);
}

static void assert_words(GStrv words, const char *expected)
{
    g_autofree char *joined = g_strjoinv("|", words);
    ck_assert_str_eq(joined, expected);
}

static const char *const invalid_settings[][2] = {
    {"program: {file: [main.c]}\n", ":1: 'file' is not a setting here; did you mean 'files'?"},
    {"program: {files: ['*.c']}\n", "must be the name of one file"},
    {"program: {files: [main.c, *.cl]}\n", "put a value that starts with * in quotes"},
    {"program: {files: [main.c], executable: a}\n", "belongs under 'defaults'"},
    {CASE_WITH("stdout: reference"), "'stdout' takes 'name: value' pairs, with these names"},
    {CASE_WITH("outputs: [out.bin]"), "write each output as {file: PATH}"},
    {"program: {files: [../main.c]}\n", "must be a relative path"},
    {"program: {files: [main.c], directory: lab}\n", "'lab' is not a directory"},
    {"program: {files: [main.c], staff: [../lib]}\n", "'../lib' is outside"},
    {"program: {files: [main.c], staff: [lib]}\n", "skeletons/x/lib"},
    {"program: {files: [main.c], staff: [main.c]}\n", "both submitted and a staff file"},
    {PROGRAM "own_launch: true\n", ":2: 'own_launch' is not a setting"},
    {PROGRAM "defaults:\n  argument: 1\n", ":3: 'argument' is not a setting here; did you"},
    {CASE_WITH("arguments: $size, params: {sizes: 1}"), "$size is not defined; did you mean"},
    {CASE_WITH("arguments: 1 > out"), "'>' needs a shell"},
    {CASE_WITH("arguments: secret.bin"), "only a case in hidden.yaml can use"},
    {CASE_WITH("data: [absent.bin]"), "there is no absent.bin in"},
    {CASE_WITH("stdin: /etc/hostname"), "there is no /etc/hostname in"},
    {CASE_WITH("data: [solution]"), "there is no solution in"},
    {CASE_WITH("for_each: sets/*"), "'sets/*' matches nothing"},
    {CASE_WITH("exit_status: 256"), "at most 255"},
    {CASE_WITH("executable: /bin/true"), "must be the relative path"},
    {CASE_WITH("limits: {memory: 1}"), "'memory' is not a setting"},
    {CASE_WITH("stdout: {ignore: ['(']}"), "regular expression"},
    {CASE_WITH("stdout: {tolerance: {wrong_fraction: 5}}"), "less than 1"},
    {CASE_WITH("outputs: [{file: ../o}]"), "inside the program's tree"},
    {CASE_WITH("outputs: [{file: o, type: real}]"), "the type is one of text, char"},
};

START_TEST(invalid_program_settings_are_reported)
{
    write_file("skeletons/x/main.c", "");
    write_file("reference/x/secret.bin", "");
    write_file("reference/x/solution/main.c", "");
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_settings); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Assignment) assignment = open_assignment(invalid_settings[i][0], &error);
        ck_assert_msg(!assignment, "accepted: %s", invalid_settings[i][0]);
        ASSERT_CONTAINS(error->message, invalid_settings[i][1]);
    }
}
END_TEST

static const char dataset_settings[] =
    "program: {directory: lab, files: [main.c, '*.cl'], build: make}\n"
    "defaults:\n"
    "  executable: solution\n"
    "  arguments: $dir/in out \"a b\" --mode=${mode} kernel.cl\n"
    "  params: {mode: plain}\n"
    "  limits: {seconds: 3, processes: 2}\n"
    "  stdout: {contains: [$$5]}\n"
    "  outputs: [{file: out, expected: $dir/out, type: float, tolerance: {relative: 1e-3}}]\n"
    "cases:\n"
    "  - {name: set, for_each: sets/*, marks: 2}\n"
    "  - {name: whole, marks: 1, params: {dir: sets/2}, arguments: [$dir], limits: {seconds: 9}}\n"
    "timed: {marks: 1, params: {dir: sets/2}, gpu: {params: {mode: large}}}\n";

START_TEST(each_dataset_directory_is_a_case_with_only_its_own_files)
{
    run_shell("mkdir -p skeletons/x/lib skeletons/x/lab/sets/2 skeletons/x/lab/sets/10 "
              "reference/x/sets/7\n"
              "touch reference/x/sets/7/in reference/x/sets/7/out\n"
              "cd skeletons/x; touch lib/util.c lib/util.o; cd lab\n"
              "touch Makefile main.c kernel.cl solution out sets/notes sets/2/in sets/2/out "
              "sets/10/in sets/10/out sets/10/unused");
    write_file("assignments/x/Makefile", "");
    write_file("assignments/x/given.cl", "");
    write_file("reference/x/hidden.yaml", "cases: [{name: h, for_each: sets/*, marks: 1}]");
    g_autoptr(GError) error = NULL;
    g_autoptr(Assignment) assignment = open_assignment(dataset_settings, &error);
    ASSERT_SUCCEEDS(assignment);
    const GPtrArray *staff_files = assignment->program->staff_files;
    assert_paths(staff_files, "lab/Makefile lab/sets/notes lib/util.c lab/given.cl");
    ASSERT_CONTAINS(((const CourseFile *)staff_files->pdata[0])->source_path, "assignments/x/");
    ck_assert_uint_eq(assignment->cases->len, 5);
    const ProgramRun *run = ((const Case *)assignment->cases->pdata[1])->run;
    ck_assert_str_eq(run->name, "set-10");
    ck_assert_str_eq(run->executable, "./solution");
    assert_words(run->arguments, "sets/10/in|out|a b|--mode=plain|kernel.cl");
    assert_paths(run->data_files, "lab/sets/10/in");
    assert_words(((const OutputCheck *)run->checks->pdata[0])->contains, "$5");
    const OutputCheck *check = run->checks->pdata[1];
    ASSERT_CONTAINS(check->expected_path, "skeletons/x/lab/sets/10/out");
    ck_assert(check->is_binary && check->element_type == CLG_FLOAT);
    ck_assert_double_eq(check->relative_tolerance, 1e-3);

    run = assignment_find_case(assignment, "whole")->run;
    assert_paths(run->data_files, "lab/sets/2/in");
    ck_assert(run->limits.cpu_seconds == 9 && run->limits.task_count == 2);
    run = assignment_find_case(assignment, "h-7")->run;
    ASSERT_CONTAINS(((const CourseFile *)run->data_files->pdata[0])->source_path, "reference/x/");
    const Case *timed = assignment_get_timed_case(assignment);
    ck_assert_str_eq(timed->run->arguments[3], "--mode=plain");
    ck_assert_str_eq(timed->gpu_run->arguments[3], "--mode=large");
}
END_TEST

START_TEST(variants_overlay_the_solution_and_the_default_command_builds_them)
{
    write_file("skeletons/x/main.c", "int main(void) {}");
    write_file("skeletons/x/demo.c", "int main(void) {}");
    write_file("skeletons/x/lib/io.cpp", "");
    write_file("skeletons/x/lib/io.h", "");
    write_file("skeletons/x/k.cl", "skeleton");
    write_file("reference/x/solution/k.cl", "solution");
    write_file("reference/x/solution/-a b.c", "");
    write_file("reference/x/solution/part.c", "");
    write_file("reference/x/faults/f/main.c", "#include \"part.c\"\nint main(void) {}");
    write_file("reference/x/faults/g/notes.txt", "");
    g_autoptr(GError) error = NULL;
    g_autoptr(Assignment) assignment =
        open_assignment("program: {files: [main.c, k.cl], optional_files: ['*.c'], "
                        "staff: [lib, demo.c]}\ncases: [{name: a, marks: 1}]",
                        &error);
    ASSERT_SUCCEEDS(assignment);
    g_auto(GStrv) faults = program_list_variants(assignment, "faults");
    assert_words(faults, "faults/f|faults/g");
    g_autoptr(Sources) fault = program_load_variant(assignment, "faults/f", &error);
    ASSERT_SUCCEEDS(fault);
    ck_assert_str_eq(g_hash_table_lookup(fault->files, "k.cl"), "solution");
    g_autofree char *command = program_make_build_command(assignment->program, fault);
    ck_assert_str_eq(command, "c++ -O2 -Ilib -o program -x c main.c -x none -x c ./'-a b.c' "
                              "-x none lib/io.cpp -lOpenCL -lm");
    ck_assert_ptr_null(program_load_variant(assignment, "faults/g", &error));
    ASSERT_CONTAINS(error->message, "has no file that students submit");
    const ProgramRun *run = assignment_find_case(assignment, "a")->run;
    ck_assert_int_ne(program_get_clock(assignment, run, NULL),
                     program_get_clock(assignment, run, "secret"));
}
END_TEST

#define DIGEST_SETTINGS(build, settings)                                                           \
    "program: {files: [main.c], build: " build "}\n"                                               \
    "defaults: {arguments: in, stdin: keys, stdout: {expected: out}, checker: check.c}\n"          \
    "cases: [{name: a, marks: 1, " settings "}]\n"

// Each script follows the earlier ones. It makes results stale, and timings too if it says so.
static const struct {
    const char *settings;
    const char *script;
    bool changes_timings;
} digest_changes[] = {
    {DIGEST_SETTINGS("make", ""), "echo 2 >> skeletons/x/Makefile", true},
    {DIGEST_SETTINGS("make", ""), "echo '// 2' >> skeletons/x/lib.c", false},
    {DIGEST_SETTINGS("make", ""), "echo 2 >> skeletons/x/in", true},
    {DIGEST_SETTINGS("make", ""), "echo 2 >> skeletons/x/keys", true},
    {DIGEST_SETTINGS("make", ""), "echo 2 >> skeletons/x/out", false},
    {DIGEST_SETTINGS("make", ""), "echo '// 2' >> assignments/x/check.c", false},
    {DIGEST_SETTINGS("make", ""), "echo 2 >> reference/x/solution/main.c", true},
    {DIGEST_SETTINGS("make all", ""), ":", true},
    {DIGEST_SETTINGS("make all", "clock: 5"), ":", true},
    {DIGEST_SETTINGS("make all", "clock: 5, limits: {seconds: 1}"), ":", false},
};

static void compute_fingerprints(const char *settings, char **result, char **timings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Assignment) assignment = open_assignment(settings, &error);
    ASSERT_SUCCEEDS(assignment);
    g_autofree char *setup = fingerprint_compute_setup(assignment, &error);
    g_autofree char *test =
        fingerprint_compute_case(assignment, assignment->cases->pdata[0], &error);
    *timings = timings_compute_fingerprint(assignment, &error);
    ASSERT_SUCCEEDS(setup && test && *timings);
    *result = g_strconcat(setup, test, NULL);
}

START_TEST(fingerprints_cover_what_can_change_a_result)
{
    run_shell("mkdir -p skeletons/x assignments/x reference/x/solution\n"
              "touch assignments/x/check.c reference/x/solution/main.c\n"
              "cd skeletons/x; touch main.c lib.c Makefile in keys out");
    g_autofree char *result = NULL;
    g_autofree char *timings = NULL;
    compute_fingerprints(digest_changes[0].settings, &result, &timings);
    for (size_t i = 0; i < G_N_ELEMENTS(digest_changes); i++) {
        g_autofree char *old_result = g_steal_pointer(&result);
        g_autofree char *old_timings = g_steal_pointer(&timings);
        run_shell(digest_changes[i].script);
        compute_fingerprints(digest_changes[i].settings, &result, &timings);
        ck_assert_msg(!g_str_equal(result, old_result), "change %zu keeps the results", i);
        ck_assert_msg(g_str_equal(timings, old_timings) != digest_changes[i].changes_timings,
                      "change %zu has the wrong effect on the timings", i);
    }
}
END_TEST

void add_program_course_tests(TCase *tests)
{
    tcase_add_test(tests, fingerprints_cover_what_can_change_a_result);
    tcase_add_test(tests, invalid_program_settings_are_reported);
    tcase_add_test(tests, each_dataset_directory_is_a_case_with_only_its_own_files);
    tcase_add_test(tests, variants_overlay_the_solution_and_the_default_command_builds_them);
}
