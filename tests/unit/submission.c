// Which files are read from directories, archives and repositories, directly and once collected.
#include "submission/submission.h"
#include "model/finding.h"
#include "model/roster.h"
#include "model/sources.h"
#include "submission/archive.h"
#include "submission/collection.h"
#include "submission/read_result.h"
#include "support.h"
#include "util/arithmetic.h"
#include "util/fs.h"

#include <netinet/in.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#define SKELETON "kernel void sum() {}"
#define SUM "kernel void sum() { a; }"
#define OTHER_PART "kernel void sort() { b; }"
#define UNKNOWN "kernel void f() {}"
#define LFS_POINTER "version https://git-lfs.github.com/spec/v1"
#define CUTOFF 1'800'000'000
#define BEFORE " '1700000000 +0000'"
#define AFTER " '1900000000 +0000'"
#define OWNER "mkdir o; echo secret > o/k.cl; commit o; "
#define OWNER_HEAD "git -C o rev-parse HEAD > s/.git/refs/heads/main"

static const char *const assignment_names[] = {"k", "sorting", "k-means", "scan", NULL};
static const Manifest single_part = {"k.cl", .name = "k", .skeleton = SKELETON "\n",
                                     .assignment_names = assignment_names};
static const Manifest two_parts = {
    "k.cl",
    .name = "k",
    .skeleton = SKELETON "\n",
    .assignment_names = assignment_names,
    .other_part_files = (const char *const[]){"sorting.cl", NULL},
    .other_part_skeletons = (const char *const[]){"kernel void sort() {}", NULL},
};

#define CUDA_SKELETON "__global__ void sum() {}"
#define CUDA_SUM "__global__ void sum() { a; }"
#define CUDA_UNKNOWN "__global__ void f() {}"
static Manifest cuda_alternative = {"k.cu", .name = "k", .skeleton = CUDA_SKELETON "\n",
                                    .assignment_names = assignment_names};
static const Manifest two_languages = {"k.cl", .name = "k", .skeleton = SKELETON "\n",
                                       .assignment_names = assignment_names,
                                       .alternative = &cuda_alternative};

// Each script makes the submission "s". `expected` is the findings' kinds, with "?" after an
// `unreadable` note, and then the files' texts.
typedef struct {
    const char *script;
    const char *expected;
    const Manifest *manifest; // NULL for single_part
    Revision revision;
} SubmissionCase;

static const SubmissionCase graded_cases[] = {
    // The kernel's name and location.
    {"mkdir s/src; echo a > s/src/K.CL; commit s", "src/K.CL=a\n"},
    {"mkdir s/old; echo a > s/k.cl; echo b > s/old/k.cl", "k.cl=a\n"},
    {"mkdir s/a s/b; echo a > s/a/k.cl; echo b > s/b/k.cl; commit s", "unreadable "},
    {"mkdir s/a s/b; echo '#include \"h\"' | tee s/a/k.cl > s/b/k.cl; echo h > s/b/h",
     "b/h=h\nb/k.cl=#include \"h\"\n"},
    {"mkdir s/a s/b; echo '#include \"h\"' | tee s/a/k.cl > s/b/k.cl; echo h > s/a/h; echo i > "
     "s/b/h",
     "unreadable "},
    {"echo '" SUM "' > 's/k (1).cl'", "file-name k (1).cl=" SUM "\n"},
    {"echo '" SUM "' > s/work.txt; echo 'cl_kernel kernel;' > s/k.c",
     "file-name work.txt=" SUM "\n"},
    {"echo '" UNKNOWN "' > s/kernel.cl", "file-name kernel.cl=" UNKNOWN "\n"},
    {"echo '" SUM "' > s/a.cl; echo '" UNKNOWN "' > s/b.cl", "file-name a.cl=" SUM "\n"},
    {"echo '" SUM "' > s/a.cl; echo '" SUM " ' > s/k_v2.cl", "unreadable "},
    {"echo '#include \"b.cl\"' > s/a.cl; echo '" SUM "' > s/b.cl",
     "file-name a.cl=#include \"b.cl\"\nb.cl=" SUM "\n"},
    {"mkdir s/scan; echo '" UNKNOWN "' | tee s/k-means.cl > s/scan/kernel.cl; echo a > s/util.cl",
     "missing "},
    {"echo '" SKELETON "' > s/k.cl; echo '" SUM "' > s/mine.cl", "file-name mine.cl=" SUM "\n"},
    {"echo '" SKELETON "' > s/k.cl; echo '" UNKNOWN "' > s/demo.cl", "k.cl=" SKELETON "\n"},
    {"echo a > s/k.cl; echo b > 's/k (1).cl'", "unreadable? k.cl=a\n"},
    {"mkdir s/src; echo '// Ada' > s/k.cl; echo a > s/src/k.cl", "src/k.cl=a\n"},
    {"echo '" SKELETON " // Ada' > s/k.cl; echo junk > s/work.zip", "unreadable "},
    {"echo '#include \"b.cl\"' > s/sorting.cl; echo '" SUM "' > s/b.cl", "unreadable ", &two_parts},
    {"echo a > s/k.cl.docx", "unreadable "},
    {"printf '%s' '{\\rtf1 a}' > s/k.cl", "unreadable "},
    {"mkfifo s/k.cl; echo notes > s/README", "missing "},
    // A homework of several parts.
    {"echo '" OTHER_PART "' | tee s/sorting.cl > s/kernel.cl", "missing ", &two_parts},
    {"echo '" UNKNOWN "' > 's/Sorting (2).cl'", "missing ", &two_parts},
    {"echo '#include \"b.cl\"' > s/sorting.cl; echo '" UNKNOWN "' > s/b.cl", "missing ",
     &two_parts},
    {"echo '" OTHER_PART "' > 's/k (1).cl'", "unreadable ", &two_parts},
    {"echo '" UNKNOWN "' > s/kernel.cl", "unreadable ", &two_parts},
    {"echo '" SUM "' > s/1.cl; echo '" OTHER_PART "' > s/2.cl", "file-name 1.cl=" SUM "\n",
     &two_parts},
    {"echo '" SUM "' > ada.cl", "ada.cl=" SUM "\n", &two_parts},
    {"echo '" OTHER_PART "' > ada.cl", "missing ", &two_parts},
    {"echo '" UNKNOWN "' > ada.cl", "unreadable ", &two_parts},
    // Includes and links.
    {"echo b > s/Tile.H; echo '#include \"tile.h\"' > s/k.cl",
     "k.cl=#include \"tile.h\"\ntile.h=b\n"},
    {"echo secret > h; echo '#include \"../h\"' > s/k.cl", "k.cl=#include \"../h\"\n"},
    {"mkdir s/src; echo b > s/h; echo c > s/unused; echo '#include \"../h\"' > s/src/k.cl; commit "
     "s",
     "h=b\nsrc/k.cl=#include \"../h\"\n"},
    {"echo secret > outside; ln -s ../outside s/k.cl; commit s", "unreadable "},
    {"echo secret > outside; ln -s $PWD/outside s/k.cl", "unreadable "},
    {"ln -s k.cl s/k.cl", "unreadable "},
    {"echo secret > h; ln -s .. s/up; echo '#include \"up/h\"' > s/k.cl", "unreadable "},
    {"mkdir s/d; echo a > s/d/v2; ln -s d/v2 s/k.cl; commit s", "d/v2=a\n"},
    {"mkdir s/d; echo b > s/d/h; ln -s d s/inc; echo '#include \"inc/h\"' > s/k.cl",
     "inc/h=b\nk.cl=#include \"inc/h\"\n"},
    {"echo '" LFS_POINTER "' > s/k.cl; commit s", "unreadable "},
    {"echo '" LFS_POINTER "' > s/h; echo '#include \"h\"' > s/k.cl; commit s", "unreadable "},
    // Archives.
    {"echo a > k.cl; tar -cf s/one.tar k.cl; cp s/one.tar s/two.tar", "k.cl=a\n"},
    {"echo a > k.cl; tar -cf s/one.tar k.cl; echo b > k.cl; tar -cf s/two.tar k.cl", "unreadable "},
    {"echo a > k.cl; tar -czf in.tgz k.cl; bsdtar -a -cf s/out.zip in.tgz; commit s", "k.cl=a\n"},
    {"echo a > k.cl; tar -cf 0.tar k.cl; for i in 1 2 3; do tar -cf $i.tar $((i-1)).tar; done; mv "
     "3.tar s",
     "unreadable "},
    {"echo a > k.cl; bsdtar -a --options zip:encryption --passphrase p -cf s/w.zip k.cl",
     "unreadable "},
    {"echo '" SKELETON "' > s/k.cl; echo junk > s/work.rar", "unreadable "},
    {"echo a > k.cl; bsdtar --format zip -cf s/homework k.cl", "unreadable "},
    {"echo a > first; ln first k.cl; tar -cf s/w.tar first k.cl", "k.cl=a\n"},
    {"echo secret > outside; ln -s ../outside k.cl; tar -cf s/w.tar k.cl", "unreadable "},
    {"echo a > k.cl; tar -cPf s/w.tar --transform 's,^,../,' k.cl", "unreadable "},
    // Limits.
    {"truncate -s 2M s/k.cl; commit s", "unreadable "},
    {"truncate -s 50G s/k.cl", "unreadable "},
    {"truncate -s 50G s/data; echo a > s/k.cl", "k.cl=a\n"},
    {"mkdir -p s/1/2/3/4/5/6/7; echo a > s/1/2/3/4/5/6/7/k.cl", "unreadable "},
    {"echo a > k.cl; commit .; blob=$(git rev-parse HEAD:k.cl); git -C s init -q -b main;"
     "git -C s fetch -q ..; tree=$({ seq -f \"100644 blob $blob\t%g\" 50000;"
     "echo \"100644 blob $blob\tK.cl\"; } | git -C s mktree);"
     "git -C s branch main $(git -C s -c user.name=t -c user.email=t@t commit-tree -m m $tree)",
     "unreadable "},
    // Uncommitted files, nested repositories and branches.
    {"echo old > s/k.cl; commit s; echo new > s/k.cl", "unreadable? k.cl=old\n"},
    {"echo '" SKELETON "' > s/k.cl; commit s; echo new > s/k.cl", "unreadable "},
    {"echo '#include \"h\"' > s/k.cl; commit s; echo h > s/h", "unreadable "},
    {"git -C s init -q; echo a > s/k.cl", "unreadable "},
    {"git -C s init -q", "missing "},
    {"mkdir s/w; echo a > s/w/k.cl; commit s/w; commit s 2>/dev/null; rm -rf s/w", "unreadable "},
    {"mkdir w; echo a > w/k.cl; commit w; git clone -q --bare w s/w.git; touch s/README",
     "unreadable "},
    {"mkdir s/w; echo a > s/w/k.cl; commit s/w" BEFORE "; echo b > s/w/k.cl; commit s/w" AFTER,
     "late k.cl=a\n", .revision = {.cutoff = CUTOFF}},
    {"echo '" SKELETON "' > s/k.cl; commit s; git -C s checkout -qb dev; echo a > s/k.cl; commit s;"
     "git -C s checkout -q main",
     "unreadable "},
    {"echo a > s/k.cl; commit s; git -C s checkout -qb dev; echo b > s/k.cl; commit s;"
     "git -C s checkout -q main",
     "unreadable? k.cl=a\n"},
    {"echo a > s/k.cl; commit s; git -C s checkout -qb dev; echo b > s/k.cl; commit s;"
     "git -C s checkout -q main; echo c > s/k.cl; commit s",
     "k.cl=c\n"},
    {"echo a > s/k.cl; commit s", "unreadable ", .revision = {"master"}},
    {"mkdir w; echo a > w/k.cl; commit w; git init -q --bare -b master s; git -C w push -q ../s "
     "main",
     "k.cl=a\n"},
    {"mkdir w; echo a > w/k.cl; commit w; echo b > w/k.cl; commit w; git init -q --bare -b master "
     "s;"
     "git -C w push -q ../s main main~:refs/heads/old",
     "unreadable "},
    {"echo a > s/k.cl; commit s; rm -rf s/.git/objects/??", "error"},
    {"echo a > s/k.cl; commit s; rm s/.git/HEAD", "error"},
    {"git init -q --object-format=sha256 s; echo a > s/k.cl; commit s", "unreadable "},
    // The cutoff.
    {"echo a > s/k.cl; commit s" BEFORE "; echo b > s/k.cl; commit s" AFTER, "late k.cl=a\n",
     .revision = {.cutoff = CUTOFF}},
    {"mkdir w; echo a > w/k.cl; commit w" BEFORE "; echo b > w/k.cl; commit w" AFTER ";"
     "git clone -q --depth 1 file://$PWD/w s",
     "unreadable ", .revision = {.cutoff = CUTOFF}},
    {"mkdir w; echo a > w/k.cl; commit w" BEFORE "; echo b > w/k.cl; commit w" BEFORE ";"
     "git clone -q --depth 1 file://$PWD/w s",
     "k.cl=b\n", .revision = {.cutoff = CUTOFF}},
    // Repositories that reach outside themselves.
    {OWNER "echo 'gitdir: ../o/.git' > s/.git", "unreadable "},
    {OWNER "ln -s ../o/.git s/.git", "unreadable "},
    {OWNER "rmdir s; git -C o worktree add -q ../s", "unreadable "},
    {OWNER "git init -q -b main s; echo ../../o/.git > s/.git/commondir", "unreadable "},
    {OWNER "git clone -q --shared o s", "unreadable "},
    {OWNER
     "git init -q -b main s; rm -r s/.git/objects; ln -s ../../o/.git/objects s/.git;" OWNER_HEAD,
     "unreadable "},
    {OWNER "git -C o gc -q; git init -q -b main s; ln -s $PWD/o/.git/objects/pack/* "
           "s/.git/objects/pack;" OWNER_HEAD,
     "unreadable "},
    {OWNER "git init -q s; git -C s config core.worktree ../../o", "unreadable "},
    {OWNER "git init -q s; git -C s config include.path ../../o/.git/config", "unreadable "},
    {"echo a > s/k.cl; commit s; git -C s replace HEAD:k.cl $(echo b | git -C s hash-object -w "
     "--stdin)",
     "unreadable "},
    {"echo a > s/k.cl; commit s; mkfifo s/.git/packed-refs", "unreadable "},
    {"echo a > s/k.cl; commit s; git -C s config 'includeIf.gitdir:/ci/.path' /ci/credentials;"
     "ln -s /bin/false s/.git/hooks/pre-commit; mv s/.git s/.meta; echo 'gitdir: .meta' > s/.git",
     "k.cl=a\n"},
};

static const SubmissionCase language_cases[] = {
    // An untouched skeleton never wins.
    {"echo '" SKELETON "' > s/k.cl; echo a > s/k.cu; commit s", "k.cu=a\n", &two_languages},
    {"echo a > s/k.cl; echo '" CUDA_SKELETON "' > s/k.cu", "k.cl=a\n", &two_languages},
    {"echo '" UNKNOWN "' > s/a.cl; echo '" CUDA_SKELETON "' > s/k.cu",
     "file-name a.cl=" UNKNOWN "\n", &two_languages},
    {"mkdir s/src; echo '" SKELETON "' > s/k.cl; echo a > s/src/K.CU; echo %PDF- > s/k.pdf",
     "src/K.CU=a\n", &two_languages},
    {"echo '" SKELETON "' > s/k.cl; echo '" CUDA_SUM "' > s/mine.txt",
     "file-name mine.txt=" CUDA_SUM "\n", &two_languages},
    {"echo 'void __global__ __launch_bounds__(64, (1)) sum() {}' > s/a.cu; echo '" CUDA_UNKNOWN
     "' > s/b.cu",
     "file-name a.cu=void __global__ __launch_bounds__(64, (1)) sum() {}\n", &two_languages},
    {"echo '" CUDA_SKELETON "' > s/k.cu", "k.cu=" CUDA_SKELETON "\n", &two_languages},
    // A tie is reported.
    {"echo a > s/k.cl; echo b > s/k.cu", "unreadable? k.cl=a\n", &two_languages},
    {"echo '" SUM "' > s/a.cl; echo '" CUDA_SUM "' > s/b.cu",
     "file-name unreadable? a.cl=" SUM "\n", &two_languages},
    // A stray file changes nothing.
    {"echo a > s/k.cl; echo '" CUDA_SUM "' | tee s/main.cu > 's/k (1).cu'", "k.cl=a\n",
     &two_languages},
    {"echo '" UNKNOWN "' > s/a.cl; echo '" CUDA_UNKNOWN "' | tee s/b.cu > s/c.cu; echo >> s/c.cu",
     "file-name a.cl=" UNKNOWN "\n", &two_languages},
    {"echo '" SKELETON "' > s/k.cl; echo '" CUDA_UNKNOWN "' > s/demo.cu", "k.cl=" SKELETON "\n",
     &two_languages},
    {"echo a > s/k.cl; echo b > s/k.cu", "k.cl=a\n"},
    // Work that is not graded is never a silent zero.
    {"echo '" SKELETON "' > s/k.cl; echo '" LFS_POINTER "' > s/k.cu", "unreadable ",
     &two_languages},
    {"echo '" SKELETON "' > s/k.cl; echo a > s/k.cu.docx", "unreadable ", &two_languages},
    {"echo '" CUDA_SUM "' > s/k.cu", "missing file-name "},
};

static const SubmissionCase checked_cases[] = {
    {"echo old > s/k.cl; commit s; echo new > s/k.cl", "uncommitted k.cl=new\n"},
    {"echo old > s/k.cl; commit s", "unpushed k.cl=old\n"},
    {"mkdir w; echo a > w/k.cl; commit w; git clone -q --shared w s", "k.cl=a\n"},
    {"mkdir w; echo a > w/k.cl; commit w; git clone -q w s; echo b > s/k.cl; commit s",
     "unpushed k.cl=b\n"},
    {"mkdir w; echo a > w/k.cl; commit w; git clone -q --bare w s", "k.cl=a\n"},
    {"mkdir w; echo a > w/k.cl; commit w; git clone -q w c; rmdir s; git -C c worktree add -q ../s",
     "k.cl=a\n"},
    {"mkdir s/src s/build; echo a > s/src/k.cl; commit s; echo stale > s/build/k.cl",
     "unpushed src/k.cl=a\n"},
    {"mkdir s/a s/b; echo a > s/a/k.cl; echo b > s/b/k.cl", "unreadable "},
    {"echo '" SUM "' > s/k.cl.txt", "file-name k.cl.txt=" SUM "\n"},
    {"git init -q --object-format=sha256 s; echo a > s/k.cl; commit s", "uncommitted k.cl=a\n"},
};

char *describe_submission(const Submission *submission)
{
    GString *text = g_string_new(submission ? "" : "error");
    for (guint i = 0; submission && i < submission->findings->len; i++) {
        const Finding *finding = submission->findings->pdata[i];
        g_string_append_printf(text, "%s%s ", finding_kind_get_name(finding->kind),
                               finding->kind == FINDING_UNREADABLE && finding->is_note ? "?" : "");
    }
    if (submission && submission->sources) {
        GHashTable *files = submission->sources->files;
        g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)g_strcmp0);
        for (const GList *path = paths; path; path = path->next)
            g_string_append_printf(text, "%s=%s", (char *)path->data,
                                   (char *)g_hash_table_lookup(files, path->data));
    }
    return g_string_free(text, FALSE);
}

// Runs `script`, and returns the path of the lone file "ada.cl" if it made one, or else of "s".
static const char *make_submission(const char *script)
{
    g_autofree char *commands = g_strconcat("mkdir s; ", script, NULL);
    run_shell(commands);
    return make_test_path(g_file_test(make_test_path("ada.cl"), G_FILE_TEST_EXISTS) ? "ada.cl"
                                                                                    : "s");
}

// Returns NULL if `path` cannot be collected.
static char *collect_submission(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Roster) roster = roster_new();
    Student *student = student_new("ada");
    student->source = g_strdup(path);
    roster_put_student(roster, student);
    g_auto(CollectionSummary) summary = {};
    ASSERT_SUCCEEDS(collection_add(make_test_path("collected"), roster, &summary, &error));
    g_autoptr(Roster) collected = collection_read(make_test_path("collected"), &error);
    student = roster_find_student(collected, "ada");
    return student->error ? NULL : g_strdup(collection_choose(student, &(Revision){}));
}

static void assert_graded_and_collected(const char *path, const SubmissionCase *test)
{
    const Manifest *manifest = test->manifest ? test->manifest : &single_part;
    g_autoptr(Submission) direct = submission_read_at(path, manifest, test->revision, NULL);
    g_autofree char *actual = describe_submission(direct);
    ck_assert_msg(g_str_equal(actual, test->expected), "%s: expected '%s', got '%s'", test->script,
                  test->expected, actual);
    g_autofree char *copy = collect_submission(path);
    g_autoptr(Submission) collected =
        copy ? submission_read_at(copy, manifest, test->revision, NULL) : NULL;
    g_autofree char *actual_collected = describe_submission(collected);
    ck_assert_msg(g_str_equal(actual_collected, test->expected),
                  "%s: expected '%s' once collected, got '%s'", test->script, test->expected,
                  actual_collected);
}

START_TEST(grade_reads_the_same_files_directly_and_collected)
{
    assert_graded_and_collected(make_submission(graded_cases[_i].script), &graded_cases[_i]);
}
END_TEST

START_TEST(grade_chooses_between_languages)
{
    assert_graded_and_collected(make_submission(language_cases[_i].script), &language_cases[_i]);
}
END_TEST

START_TEST(check_reads_the_working_files)
{
    g_autoptr(Submission) submission = submission_read(make_submission(checked_cases[_i].script),
                                                       &single_part, READ_WORKING_FILES, NULL);
    g_autofree char *actual = describe_submission(submission);
    ck_assert_str_eq(actual, checked_cases[_i].expected);
}
END_TEST

START_TEST(denied_permission_needs_review)
{
    static const char *const scripts[] = {
        "echo a > s/k.cl; chmod 0 s/k.cl",
        "mkdir s/src; echo a > s/src/k.cl; chmod 0 s/src",
        "echo a > s/k.cl; chmod 0 s",
        "echo a > s/k.cl; commit s; chmod 0 s/.git",
        "echo a > s/k.cl; commit s; chmod 0 s/.git/refs/heads",
    };
    const char *path = make_submission(scripts[_i]);
    run_shell("chmod 1777 . .."); // the parent also contains the reader's temporary directories
    const bool is_root = getuid() == 0;
    const uid_t nobody = 65534;
    ck_assert(!is_root || setresuid(nobody, nobody, 0) == 0);
    assert_graded_and_collected(path, &(SubmissionCase){scripts[_i], "unreadable "});
    ck_assert(!is_root || setresuid(0, 0, 0) == 0);
    run_shell("chmod -R u+rwX s");
}
END_TEST

START_TEST(misnamed_kernel_keeps_its_launch_file)
{
    Manifest manifest = single_part;
    manifest.own_launch = true;
    const char *path = make_submission("echo '" SUM "' > 's/k (1).cl'; echo a > s/k.launch.yaml");
    g_autoptr(Submission) submission = submission_read(path, &manifest, READ_COMMIT, NULL);
    ck_assert_pstr_eq(g_hash_table_lookup(submission->sources->files, submission->sources->launch),
                      "a\n");
}
END_TEST

START_TEST(unknown_kernel_beside_the_skeleton_needs_review_with_a_launch_file)
{
    Manifest manifest = single_part;
    manifest.own_launch = true;
    assert_graded_and_collected(
        make_submission("echo '" SKELETON "' > s/k.cl; echo '" UNKNOWN "' > s/mine.cl"),
        &(SubmissionCase){"own_launch", "unreadable ", &manifest});
}
END_TEST

#define LONE_KERNEL "echo a > ada.cl; echo b > other.yaml; "

static const SubmissionCase lone_launch_cases[] = {
    {LONE_KERNEL "ln -s other.yaml ada.launch.yaml", "unreadable "},
    {LONE_KERNEL "ln -s absent.yaml ada.launch.yml", "unreadable "},
    {LONE_KERNEL "ln -s other.yaml bob.launch.yaml", "ada.cl=a\n"},
    {LONE_KERNEL "cp other.yaml ada.launch.yaml", "ada.cl=a\nada.launch.yaml=b\n"},
};

START_TEST(lone_kernel_with_a_linked_launch_file_needs_review)
{
    Manifest manifest = single_part;
    manifest.own_launch = true;
    SubmissionCase test = lone_launch_cases[_i];
    test.manifest = &manifest;
    assert_graded_and_collected(make_submission(test.script), &test);
}
END_TEST

START_TEST(class_archive_keeps_only_internal_links)
{
    run_shell(
        "mkdir -p c/ada/d; echo a > c/ada/d/f; ln c/ada/d/f c/ada/hard; ln -s d/f c/ada/inside;"
        "echo secret > outside; ln -s ../../outside c/ada/up; ln -s $PWD/outside c/ada/absolute;"
        "ln -s . c/ada/self; ln -s self/self/../../outside c/ada/indirect; tar -cf c.tar -C c ada");
    g_autoptr(GError) error = NULL;
    ASSERT_SUCCEEDS(archive_extract(make_test_path("c.tar"), make_test_path("x"), &error));
    run_shell("cd x/ada; test \"$(cat hard inside d/f | xargs)\" = 'a a a';"
              "for link in up absolute indirect; do test -L $link; test ! -e $link; done");
}
END_TEST

// The git that runs the tests may not support reftable, so the tables are stored; see history.sh.
START_TEST(reftable_repository_is_read)
{
    const char *path =
        make_submission(". \"$ROOT/tests/data/reftable/history.sh\"; rm -r s/.git/refs/*;"
                        "echo 'ref: refs/heads/.invalid' > s/.git/HEAD;"
                        "cp -r \"$ROOT/tests/data/reftable/stack\" s/.git/reftable;"
                        "git config -f s/.git/config extensions.refStorage reftable");
    assert_graded_and_collected(path, &(SubmissionCase){"HEAD", "k.cl=second\n"});
    assert_graded_and_collected(path,
                                &(SubmissionCase){"tag", "k.cl=first\n", .revision = {"tag-9"}});
    assert_graded_and_collected(path,
                                &(SubmissionCase){"deleted", "missing ", .revision = {"tag-5"}});
    g_autoptr(Submission) checked = submission_read(path, &single_part, READ_WORKING_FILES, NULL);
    g_autofree char *actual = describe_submission(checked);
    ck_assert_str_eq(actual, "unpushed k.cl=second\n");
    run_shell("truncate -s 100 s/.git/reftable/*.ref");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(submission_read(path, &single_part, READ_COMMIT, &error));
    ASSERT_CONTAINS(error->message, "is damaged");
}
END_TEST

// Serves the test's directory over git's dumb HTTP protocol, after `failure_count` failures.
typedef struct {
    const char *failure_status; // NULL closes the connection without a response
    unsigned failure_count;
    int listener;
    atomic_uint attempt_count;
} GitServer;

static void serve_request(GitServer *server, int client)
{
    char request[4096] = "";
    char path[256];
    if (read(client, request, sizeof request - 1) <= 0 ||
        sscanf(request, "GET /%255[^? ]", path) != 1)
        return;
    const bool is_failure =
        g_str_has_suffix(path, "info/refs") && server->attempt_count++ < server->failure_count;
    if (is_failure && !server->failure_status)
        return;
    g_autofree char *body = NULL;
    size_t size = 0;
    const bool is_found = !is_failure && file_read(make_test_path(path), MIB, &body, &size, NULL);
    dprintf(client, "HTTP/1.1 %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n",
            is_failure ? server->failure_status
            : is_found ? "200 OK"
                       : "404 Not Found",
            size);
    send(client, body, size, MSG_NOSIGNAL);
}

static void *run_server(void *data)
{
    GitServer *server = data;
    for (int client; (client = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;
         close(client))
        serve_request(server, client);
    return NULL;
}

static const struct {
    const char *failure_status;
    unsigned failure_count;
    unsigned expected_attempts;
    bool expected_success;
} clone_cases[] = {
    {"503 Service Unavailable", 1, 2, true}, {NULL, 1, 2, true},
    {"429 Too Many Requests", 99, 4, false}, {"404 Not Found", 99, 1, false},
    {"401 Unauthorized", 99, 1, false},      {"403 Forbidden", 99, 1, false},
};

START_TEST(clone_retries_only_transient_failures)
{
    make_submission("echo a > s/k.cl; commit s; git -C s update-server-info");
    GitServer server = {clone_cases[_i].failure_status, clone_cases[_i].failure_count,
                        socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ck_assert(bind(server.listener, (struct sockaddr *)&address, size) == 0 &&
              getsockname(server.listener, (struct sockaddr *)&address, &size) == 0 &&
              listen(server.listener, 8) == 0);
    GThread *thread = g_thread_new("server", run_server, &server);
    g_setenv("no_proxy", "*", TRUE);
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
    g_setenv("GIT_DEFAULT_REF_FORMAT", "reftable", TRUE);
    g_setenv("GIT_DEFAULT_HASH", "sha256", TRUE);
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/s/.git", ntohs(address.sin_port));
    g_autofree char *copy = collect_submission(url);
    shutdown(server.listener, SHUT_RDWR);
    g_thread_join(thread);
    close(server.listener);
    ck_assert_uint_eq(server.attempt_count, clone_cases[_i].expected_attempts);
    g_autoptr(Submission) submission =
        copy ? submission_read(copy, &single_part, READ_COMMIT, NULL) : NULL;
    g_autofree char *actual = describe_submission(submission);
    ck_assert_str_eq(actual, clone_cases[_i].expected_success ? "k.cl=a\n" : "error");
}
END_TEST

START_TEST(launch_file_of_another_kernel_is_ignored)
{
    run_shell(
        "mkdir s; echo 'kernel void mine() {}' > s/k.cl; echo 'kernel void other() {}' > s/o.cl;"
        "echo 'launches: [{run: other(), size: 1}]' > s/launch.yaml");
    g_autoptr(Submission) mine =
        submission_read(make_test_path("s"), &(Manifest){"k.cl", true}, READ_COMMIT, NULL);
    g_autoptr(Submission) other =
        submission_read(make_test_path("s"), &(Manifest){"o.cl", true}, READ_COMMIT, NULL);
    ck_assert_ptr_null(mine->sources->launch);
    ck_assert_str_eq(other->sources->launch, "launch.yaml");
}
END_TEST

void add_submission_tests(TCase *tests)
{
    tcase_add_test(tests, launch_file_of_another_kernel_is_ignored);
    tcase_add_test(tests, misnamed_kernel_keeps_its_launch_file);
    tcase_add_test(tests, unknown_kernel_beside_the_skeleton_needs_review_with_a_launch_file);
    tcase_add_loop_test(tests, lone_kernel_with_a_linked_launch_file_needs_review, 0,
                        G_N_ELEMENTS(lone_launch_cases));
    tcase_add_test(tests, class_archive_keeps_only_internal_links);
    tcase_add_test(tests, reftable_repository_is_read);
    tcase_add_loop_test(tests, clone_retries_only_transient_failures, 0, G_N_ELEMENTS(clone_cases));
    tcase_add_loop_test(tests, denied_permission_needs_review, 0, 5);
    tcase_add_loop_test(tests, grade_reads_the_same_files_directly_and_collected, 0,
                        G_N_ELEMENTS(graded_cases));
    tcase_add_loop_test(tests, grade_chooses_between_languages, 0, G_N_ELEMENTS(language_cases));
    tcase_add_loop_test(tests, check_reads_the_working_files, 0, G_N_ELEMENTS(checked_cases));
}
