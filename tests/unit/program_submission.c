// Which files of a program are read from directories, archives and repositories.
#include "course/assignment.h"
#include "course/course.h"
#include "course/policy.h"
#include "submission/read_result.h"
#include "submission/submission.h"
#include "support.h"

#define MAIN "int main() { one(); }"
#define WORK "echo a > main.c; echo b > k.cl; "
#define GRADED "k.cl=b\nmain.c=a\nutil.h=util\n"
#define SKELETON "cp ../skeletons/lab/lab1/main.c ../skeletons/lab/lab1/k.cl "
#define EDITED_MAIN "printf '" MAIN "\\nb\\n'"

// Each script runs in the submission's directory.
static const char *const single_part_cases[][2] = {
    {WORK "echo c > Makefile; echo d > GNUmakefile; commit .", "file-name " GRADED},
    {"mkdir -p x/lab1 x/lab2; echo c > x/lab2/main.c; cd x/lab1; " WORK, GRADED},
    {"mkdir -p old/x; echo c > old/x/main.c; " WORK "echo e > new.h",
     "k.cl=b\nmain.c=a\nnew.h=e\nutil.h=util\n"},
    {WORK "tar czf w.tgz main.c k.cl; rm k.cl", GRADED},
    {"mkdir a b; echo b | tee a/k.cl > b/k.cl; echo a > a/main.c; echo c > b/main.c",
     "unreadable "},
    {"mkdir a b; echo b | tee a/k.cl > b/k.cl; echo a | tee a/main.c > b/main.c", GRADED},
    {SKELETON ".; mkdir mine; cd mine; " WORK, GRADED},
    {"mkdir lab1 lab2; " SKELETON "lab1; cd lab2; " WORK,
     "k.cl=kernel\nmain.c=" MAIN "\nutil.h=util\n"},
    {SKELETON ".; " EDITED_MAIN " > mine.c", "unreadable "},
    {"mkdir other; cd other; " WORK, "missing "},
    // Names that browsers and students change.
    {"echo a > 'Main (1).c'; echo b > k.cl.txt", "file-name file-name " GRADED},
    {"echo 'int main()' > ada.c; echo c > lib.c; echo b > k.cl",
     "file-name k.cl=b\nmain.c=int main()\nutil.h=util\n"},
    {WORK "echo c > 'main (1).c'; echo util > util-1.h", "file-name unreadable? " GRADED},
    {WORK "echo '#include \"util-2.h\"' > main.c; echo c > util-2.h",
     "k.cl=b\nmain.c=#include \"util-2.h\"\nutil-2.h=c\nutil.h=util\n"},
    {"echo '\"e.cl\"' > main.c; echo b | tee k.cl > e.cl",
     "file-name k.cl=b\nmain.c=\"e.cl\"\nutil.h=util\n"},
    {"echo '\"n.cl\"' > main.c; echo b | tee k.cl > n.cl; rm k.cl", "unreadable "},
    {"printf '\\377\\376a\\0\\r\\0\\n\\0' > main.c; printf '\\357\\273\\277b\\r\\n' > k.cl",
     GRADED},
    // Files that are absent or cannot be read.
    {"echo a > main.c", "missing "},
    {"echo b > k.cl", "missing "},
    {"echo a > main.c; echo b > real; ln -s real k.cl", GRADED},
    {"echo a > main.c; ln -s ../course.yaml k.cl", "unreadable "},
    {WORK "echo '%PDF-1.4' > k.cl", "unreadable "},
    {WORK "truncate -s 5M big.h", "unreadable "},
    {"echo a > main.c.pdf", "unreadable "},
    {"echo a > work.zip", "unreadable "},
};

static const char *const homework_cases[][2] = {
    {"mkdir lab other; echo c > other/main.c; cd lab; " WORK, GRADED},
    {"mkdir other; cd other; " WORK, "missing "},
    {WORK, "unreadable "},
    {WORK EDITED_MAIN " > main.c", "k.cl=b\nmain.c=" MAIN "\nb\nutil.h=util\n"},
    {WORK "echo 'int main() { two(); }' > main.c", "missing "},
};

static Policy *open_policy(const char *name, Course **course)
{
    write_file("assignments/lab/assignment.yaml",
               "program: {directory: lab1, files: [main.c, k.cl], optional_files: ['*.h']}\n"
               "cases: [{name: a, marks: 1}]");
    write_file("skeletons/lab/lab1/main.c", MAIN "\n");
    write_file("skeletons/lab/lab1/k.cl", "kernel\n");
    write_file("skeletons/lab/lab1/util.h", "util\n");
    write_file("skeletons/lab/lab1/Makefile", "");
    write_file("assignments/other/assignment.yaml",
               "program: {files: [main.c]}\ncases: [{name: a, marks: 1}]");
    write_file("skeletons/other/main.c", "int main() { two(); }\n");
    write_file("grading/homework.yaml", "parts: {lab: 1, other: 1}");
    g_autoptr(GError) error = NULL;
    *course = course_open(make_test_path(""), &error);
    Policy *policy = *course ? policy_open(*course, name, NULL, &error) : NULL;
    ASSERT_SUCCEEDS(policy);
    return policy;
}

static void assert_read(const Policy *policy, const char *path, ReadMode mode, const char *script,
                        const char *expected)
{
    g_autofree char *commands = g_strconcat("rm -rf s; mkdir s; cd s; ", script, NULL);
    run_shell(commands);
    g_autoptr(Submission) submission = submission_read(
        make_test_path(path), &policy_get_part(policy, 0)->assignment->manifest, mode, NULL);
    g_autofree char *actual = describe_submission(submission);
    ck_assert_msg(g_str_equal(actual, expected), "%s: expected '%s', got '%s'", script, expected,
                  actual);
}

START_TEST(only_the_listed_files_of_the_right_directory_are_read)
{
    g_autoptr(Course) course = NULL;
    g_autoptr(Policy) policy = open_policy("lab", &course);
    for (size_t i = 0; i < G_N_ELEMENTS(single_part_cases); i++)
        assert_read(policy, "s", READ_COMMIT, single_part_cases[i][0], single_part_cases[i][1]);
    assert_read(policy, "s/k.cl", READ_WORKING_FILES, WORK, GRADED);
    assert_read(policy, "s/main.c", READ_COMMIT, WORK, "missing ");
    assert_read(policy, "s/b.c", READ_WORKING_FILES, WORK "echo a > b.c; echo c > main.c",
                "file-name unreadable? " GRADED);
}
END_TEST

START_TEST(subdirectories_are_restored_for_loose_files)
{
    write_file("assignments/nested/assignment.yaml",
               "program: {files: [src/main.c, 'cl/*.cl']}\ncases: [{name: a, marks: 1}]");
    g_autoptr(Course) course = NULL;
    g_autoptr(Policy) policy = open_policy("nested", &course);
    const char *const expected = "cl/k.cl=b\nsrc/main.c=\"cl/k.cl\"\n";
    assert_read(policy, "s", READ_COMMIT, "echo '\"cl/k.cl\"' > main.c; echo b > k.cl", expected);
    assert_read(policy, "s/src", READ_WORKING_FILES,
                "mkdir src cl; echo '\"cl/k.cl\"' > src/main.c; echo b > cl/k.cl", expected);
}
END_TEST

START_TEST(no_part_is_graded_with_the_program_of_another)
{
    g_autoptr(Course) course = NULL;
    g_autoptr(Policy) policy = open_policy("homework", &course);
    for (size_t i = 0; i < G_N_ELEMENTS(homework_cases); i++)
        assert_read(policy, "s", READ_COMMIT, homework_cases[i][0], homework_cases[i][1]);
}
END_TEST

void add_program_submission_tests(TCase *tests)
{
    tcase_add_test(tests, only_the_listed_files_of_the_right_directory_are_read);
    tcase_add_test(tests, subdirectories_are_restored_for_loose_files);
    tcase_add_test(tests, no_part_is_graded_with_the_program_of_another);
}
