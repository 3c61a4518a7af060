// Reading a class from rosters, directories and downloads, and its grading policy.
#include "submission/class.h"
#include "course/course.h"
#include "course/policy.h"
#include "model/finding.h"
#include "model/roster.h"
#include "model/sources.h"
#include "submission/class_source.h"
#include "submission/read_result.h"
#include "submission/remote.h"
#include "submission/resubmission.h"
#include "submission/submission.h"
#include "support.h"
#include "util/datetime.h"
#include "util/fs.h"
#include "util/lock.h"
#include "util/yaml.h"

#define ROSTER(text) "printf '" text "' > s"
#define ADA_AND_BOB "ada=https://h/a bob=git@h:b "

// Each script makes the source "s". A student is shown with the text of k.cl, a URL or an error.
static const struct {
    const char *script;
    const char *expected;
} sources[] = {
    {ROSTER("username,url\\nada,https://h/a\\nbob,git@h:b"), ADA_AND_BOB},
    {ROSTER(
         "\\357\\273\\277Class list;\\r\\n;\\r\\n URL ;User Name\\r\\nhttps://h/a; ada\\r\\n;\\r\\n"
         "git@h:b;bob\\r\\n"),
     ADA_AND_BOB},
    {"printf 'username\\turl\\nada\\thttps://h/a\\nbob\\tgit@h:b\\n' | iconv -t UTF-16 > s",
     ADA_AND_BOB},
    {ROSTER("username;url\\nzo\\353;https://h/z"), "zo\xc3\xab=https://h/z "},
    {ROSTER("assignment_url,github_username,roster_identifier,student_repository_name,"
            "student_repository_url,group_name\\nx,ada,1,r,https://h/a,\\nx,bob,2,r,git@h:b,"),
     ADA_AND_BOB},
    {ROSTER("username,first_name,last_name,email,section,github_id,role\\nada,A,L,,,1,student\\n"
            "tom,T,A,,,2,ta"),
     "ada=https://h/hw-ada tom has the role 'ta', and is left out"},
    {ROSTER("username,url\\nada,https://h/a\\nAda,https://u:secret@h/b"),
     "ada!ada is listed twice, with 'https://h/a' and 'https://h/b'; keep one "},
    {ROSTER("username,url,team\\nada,https://h/a,red\\nbob,https://h/b,red"),
     "ada!the members of team 'red' have different URLs or commits "
     "bob!the members of team 'red' have different URLs or commits "},
    {ROSTER("username,url\\nada,https://h/a\\nbob,git@H:a.git\\n../up,https://h/c"),
     "ada!https://h/a was not read: it overlaps the submission of bob, who is no teammate "
     "bob!git@H:a.git was not read: it overlaps the submission of ada, who is no teammate "
     "'../up' is not a valid directory name, so it is not graded; rename it"},
    {ROSTER("username,url\\nada,https://h/hw-ada\\nbob,https://u@h/x/../hw-ada/"),
     "ada=https://h/hw-ada bob!https://h/x/../hw-ada/ was not read: it overlaps the submission of "
     "ada, who is no teammate "},
    {ROSTER("username,url\\nada,file:///x%%zz"),
     "ada!'file:///x%zz' is not a valid file URL; give the path "},
    {"{ printf 'username,url\\nada,https://h/a\\n' | iconv -t UTF-16; printf x; } > s",
     "is damaged UTF-16: it has an odd number of bytes"},
    {ROSTER("username,url\\nada,\"https://h/a\\nbob,git@h:b"), "has a stray or unclosed quote"},
    {ROSTER("name,url\\nada,x"), "is not a CSV file with a 'username' column"},
    {ROSTER("username,url,repo\\nada,x,y"), "has both 'url' and 'repo'"},
    {"mkdir -p s w/src w/__MACOSX; echo a > w/src/K.cl; echo x > w/__MACOSX/k.cl; tar -czf "
     "s/ada.tar.gz w;"
     "bsdtar -a -cf s/bob.zip w; echo e > s/eve.cl; echo junk > s/fay.zip; touch s/notes.txt",
     "ada=a\n bob=a\n eve=e\n fay= "
     "notes.txt is not a submission, and is left out"},
    {"mkdir s; truncate -s 300M k.cl; tar -czf s/ada.tgz k.cl", "ada= "},
    {"mkdir d; truncate -s 300M d/ada.zip; echo b > d/bob.cl; tar -cf s.tar -C d .",
     "ada= bob=b\n "},
    {"mkdir d; echo b > k.cl; echo a > d/lovelaceada_12_90_k.cl; bsdtar -a -cf "
     "d/bob_LATE_13_91_hw.zip k.cl;"
     "touch d/eve_14_text.html; bsdtar -a -cf s.zip -C d .",
     "bob_13=b\n eve_14= lovelaceada_12=a\n "},
    {"mkdir -p 'd/Ada L_7_assignsubmission_file_';"
     "echo a > 'd/Ada L_7_assignsubmission_file_/k.cl'; echo b > "
     "d/Bob_8_assignsubmission_file_k.cl;"
     "bsdtar -a -cf s.zip d",
     "Ada L_7=a\n Bob_8=b\n "},
    {"mkdir -p d/ada; echo a > d/ada/k.cl; echo b > k.cl; tar -cf s.tar -C d ada ada;"
     "tar -rPf s.tar --transform 's,^,../../,' k.cl; tar -rf s.tar --transform 's,^,bob/,' k.cl",
     "ada=a\n bob=b\n "},
};

static void describe_student(GString *text, const Student *student)
{
    const char *source = student->source;
    g_autoptr(GError) local_error = NULL;
    g_autoptr(Submission) submission = NULL;
    if (student->error)
        local_error = g_error_new_literal(G_FILE_ERROR, 0, student->error);
    else if (!remote_is_url(source))
        submission = submission_read_at(source, &(Manifest){"k.cl"}, (Revision){}, &local_error);
    const Sources *files = submission ? submission->sources : NULL;
    const char *found = files ? g_hash_table_lookup(files->files, files->main) : "";
    g_string_append_printf(text, "%s%s%s ", student->name, local_error ? "!" : "=",
                           local_error  ? local_error->message
                           : submission ? found
                                        : source);
}

START_TEST(class_sources_list_their_students)
{
    run_shell(sources[_i].script);
    run_shell("for packed in s.zip s.tar; do [ ! -e $packed ] || printf $packed > name; done; [ -e "
              "name ] || printf s > name");
    g_autofree char *name = read_file(make_test_path("name"));
    g_autoptr(GError) error = NULL;
    g_autoptr(Roster) roster =
        class_read(&(ClassSource){make_test_path(name), "https://h/hw-{username}",
                                  make_test_path("out"), make_test_path("t")},
                   &error);
    if (!roster) {
        ASSERT_CONTAINS(error->message, sources[_i].expected);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < roster->students->len; i++)
        describe_student(text, roster->students->pdata[i]);
    for (guint i = 0; i < roster->notes->len; i++)
        g_string_append(text, roster->notes->pdata[i]);
    ck_assert_str_eq(text->str, sources[_i].expected);
}
END_TEST

// Each directory has these files. `expected` is the layout and the students, or the error.
static const struct {
    const char *files;
    const char *layout;
    const char *expected;
} directories[] = {
    {"hw1_2027_01_a.cl hw1_2027_01_b.cl", NULL, "a plain directory: hw1_2027_01_a hw1_2027_01_b"},
    {"hw1_2027_11_a.cl hw1_2027_11_b.cl", NULL, "--layout plain"},
    {"hw1_2027_11_a.cl hw1_2027_12_b.cl", NULL, "--layout plain"},
    {"hw1_2027_11_k.cl hw1_2027_12_k.cl", NULL, "--layout plain"},
    {"a_2027_11_k.cl b_2027_12_k.cl", NULL, "--layout plain"},
    {"hw1_2027_11_a.cl hw1_2027_12_b.cl", "plain",
     "a plain directory: hw1_2027_11_a hw1_2027_12_b"},
    {"hw1_2027_11_a.cl hw1_2027_12_b.cl", "canvas", "a Canvas download: hw1_2027"},
    {"a_11_901_k.cl b.cl", NULL, "--layout canvas or --layout plain"},
    {"a_11_901_k.cl b.cl", "canvas", "a Canvas download: a_11 b"},
    {"a.cl b.cl.txt marks_2027_11_final.csv", NULL, "a plain directory: a b"},
    {"a.cl", "moodle", "is named as in a Moodle download"},
    {"a.cl", "moddle", "--layout takes"},
    {"team_2_111_9013_k.cl team_3_LATE_112_9014_k.cl team_4_113_text.html", NULL,
     "a Canvas download: team_2_111 team_3_112 team_4_113"},
    {"red_2_111_9013_k.cl red_2_111_9014_k.h", NULL, "a Canvas download: red_2_111"},
    {"a_11_901_2027_k.cl a_11_902_2027_k.h", NULL, "a Canvas download: a_11"},
    {"a_11_901_2027_k.cl b_12_902_k.cl red_2_13_903_k.cl", NULL,
     "a Canvas download: a_11 b_12 red_2_13"},
    {"red_2_111_9013_k.cl", NULL, "--layout canvas-groups"},
    {"red_2_111_9013_k.cl", "canvas-groups", "a Canvas download of groups: red_2_111"},
    {"LATE_anon_aB3xZ_901_k.cl anon_12345_902_k.cl anon_12345_903_j.cl", NULL,
     "a Canvas download: anon_aB3xZ anon_12345"},
    {"A_1_assignsubmission_file/k.cl A_1_assignsubmission_onlinetext/onlinetext.html "
     "Default_assignsubmission_file_k.cl",
     NULL, "a Moodle download: A_1 Default"},
    {"d/A_1_assignsubmission_file_k.cl", NULL, "a Moodle download: A_1"},
    {"A_1_assignsubmission_file/k.cl b_12_902_k.cl", NULL, "--layout moodle or --layout canvas"},
    {"HW_1_a_b_attempt_2027-01-01-10-00-00_k.cl HW_1_a_b_attempt_2027-01-02-10-00-00_k.cl "
     "HW_1_c_b_attempt_2027-01-01-10-00-00.txt",
     NULL, "a Blackboard download: a_b c_b"},
    {"HW1_a_attempt_2027-01-01-10-00-00_k.cl HW2_a_attempt_2027-01-01-10-00-00_k.cl", NULL,
     "more than one assignment"},
    {"HW_1_a_attempt_2027-01-01-10-00-00_k.cl HW_2_a_attempt_2027-01-01-10-00-00_k.cl", NULL,
     "--layout blackboard"},
    {"submission_1/k.cl submission_metadata.yml", NULL, "lists no submissions"},
};

START_TEST(directories_have_one_layout)
{
    g_auto(GStrv) files = g_strsplit(directories[_i].files, " ", -1);
    for (GStrv file = files; *file; file++) {
        g_autofree char *path = g_build_filename("class", *file, NULL);
        write_file(path, "");
    }
    const ClassSource source = {make_test_path("class"), .output_directory = make_test_path("out"),
                                .scratch = make_test_path("scratch"),
                                .layout = directories[_i].layout, .kernel_files = KEYS("k.cl")};
    g_autoptr(GError) error = NULL;
    g_autoptr(Roster) roster = class_read(&source, &error);
    if (!roster) {
        ASSERT_CONTAINS(error->message, directories[_i].expected);
        return;
    }
    g_autoptr(GString) text = g_string_new(roster->layout);
    g_string_append_c(text, ':');
    for (guint i = 0; i < roster->students->len; i++) {
        const Student *student = roster->students->pdata[i];
        g_string_append_printf(text, " %s%s", student->name, student->error ? student->error : "");
    }
    ck_assert_str_eq(text->str, directories[_i].expected);
}
END_TEST

START_TEST(resubmitted_file_names_are_restored)
{
    run_shell(
        "mkdir uploads; cd uploads; echo '#include \"tile-16.h\"' > part-1-1.cl;"
        "touch part-1-2.launch.yaml part-2.launch-1.yaml launch-1.yml part-2-3.cl tile-16-1.h "
        "hw-1.zip notes-1.txt");
    const Manifest manifest = {"part-1.cl", .other_part_files = KEYS("part-2.cl")};
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GError) error = NULL;
    bool is_copied = false;
    ASSERT_SUCCEEDS(resubmission_restore_names(make_test_path("uploads"), &manifest,
                                               make_test_path("restored"), &is_copied, findings,
                                               &error));
    g_auto(GStrv) files = directory_list(make_test_path("restored"), NULL);
    g_autofree char *names = g_strjoinv(" ", files);
    ck_assert_str_eq(names, "hw-1.zip launch.yml notes-1.txt part-1.cl part-1.launch.yaml "
                            "part-2.cl part-2.launch.yaml tile-16.h");
    ck_assert(is_copied && findings->len == 0);
}
END_TEST

static const struct {
    const char *text;
    const char *utc; // NULL if it is invalid
} deadlines[] = {
    {"2027-07-01 23:59 Europe/London", "2027-07-01T22:59:59Z"},
    {"2027-01-01T9:00:00-05:00", "2027-01-01T14:00:00Z"},
    {"2027-01-01 09:00 +0530", "2027-01-01T03:30:59Z"},
    {"2027-01-01 09:00Z", "2027-01-01T09:00:59Z"},
    {"2027-01-01 09:00"},
    {"2027-01-01 09:00 EST"},
    {"2027-01-01 09:00 UTC+1"},
    {"2027-01-01 09:00 Europe/Londn"},
    {"2027-02-30 09:00 UTC"},
};

START_TEST(deadline_needs_an_unambiguous_zone)
{
    g_autoptr(GDateTime) deadline = datetime_parse(deadlines[_i].text, NULL);
    g_autoptr(GDateTime) utc = deadline ? g_date_time_to_utc(deadline) : NULL;
    g_autofree char *text = utc ? g_date_time_format_iso8601(utc) : NULL;
    ck_assert_pstr_eq(text, deadlines[_i].utc);
}
END_TEST

static const char *const invalid_policies[][2] = {
    {"\ndeadline: tomorrow", "policy:2: 'tomorrow' is not a time"},
    {"overrides: {ada: {score: 3}}", "'reason' is missing"},
    {"overrides: {ada: {score: 3, add: 1, reason: x}}", "either a score"},
    {"void: [timed]", "must stay"},
    {"void: [one, some]", "must stay"},
    {"parts: {twice: 1}\nvoid: [one]", "write PART/CASE"},
    {"parts: {twise: 1}", "did you mean 'twice'"},
};

START_TEST(invalid_grading_file_reports_its_error)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open("tests/data/course", NULL);
    ck_assert_ptr_null(
        policy_open(course, "twice", write_file("policy", invalid_policies[_i][0]), &error));
    ASSERT_CONTAINS(error->message, invalid_policies[_i][1]);
}
END_TEST

START_TEST(two_runs_cannot_share_a_results_directory)
{
    copy_course();
    g_auto(Lock) lock = {};
    ck_assert(lock_directory(&lock, make_test_path("out"), NULL));
    run_shell("write_kernel correct class/ada; grade 2 class; assert_contains 'another clgrade'; "
              "test ! -e out/ada");
}
END_TEST

void add_class_tests(TCase *tests)
{
    tcase_add_test(tests, two_runs_cannot_share_a_results_directory);
    tcase_add_loop_test(tests, class_sources_list_their_students, 0, G_N_ELEMENTS(sources));
    tcase_add_loop_test(tests, directories_have_one_layout, 0, G_N_ELEMENTS(directories));
    tcase_add_test(tests, resubmitted_file_names_are_restored);
    tcase_add_loop_test(tests, deadline_needs_an_unambiguous_zone, 0, G_N_ELEMENTS(deadlines));
    tcase_add_loop_test(tests, invalid_grading_file_reports_its_error, 0,
                        G_N_ELEMENTS(invalid_policies));
}
