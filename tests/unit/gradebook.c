// Marks go into the correct cells of an LMS's own export, and nowhere else.
#include "report/gradebook.h"
#include "model/result.h"
#include "model/roster.h"
#include "report/class_row.h"
#include "support.h"
#include "util/json.h"

static const char rows_text[] = "{\"ada\": {\"score\": 45.5, \"max_score\": 50, \"email\": "
                                "\"Ada@u.edu\", \"finding\": \"a<b\"},"
                                " \"bob_7\": {\"score\": 0, \"max_score\": 50, \"lms_id\": \"7\"},"
                                " \"eve\": {\"score\": null, \"max_score\": 50, \"id\": \"e1\"}}";

#define CANVAS "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Lab One (22)\n"

#define POINTS "    Points Possible,,,,,5,10\n"
#define WORKSHEET "Identifier,Full name,Group,Grade,Maximum grade\n"
#define STUDENT(key, fields) "\"" key "\": {\"score\": 1, \"max_score\": 4, " fields "}"
#define DOWNLOADED(layout, name, id)                                                               \
    STUDENT(name "_" id,                                                                           \
            "\"layout\": \"" layout "\", \"full_name\": \"" name "\", \"lms_id\": \"" id "\"")

static const struct {
    char *(*fill)(const Gradebook *, GError **);
    const char *column;
    const char *before;
    const char *after; // or the error
    size_t warning_count;
    const char *students; // NULL for rows_text
} books[] = {
    {gradebook_for_canvas, NULL,
     CANVAS POINTS "\"L, Ada\",3,,ada@u.edu,A,-1,\n=Bob,7,,b,A,2,9\nEve,8,e1,e,A,,4\n",
     CANVAS POINTS "\"L, Ada\",3,,ada@u.edu,A,-1,9.1\n=Bob,7,,b,A,2,0\nEve,8,e1,e,A,,4\n"},
    {gradebook_for_canvas, "quiz", CANVAS "Ada,3,,ada,A,EX,\nbob_7,9,,x,A,,\n",
     CANVAS "Ada,3,,ada,A,EX,\nbob_7,9,,x,A,,\n", 2},
    {gradebook_for_canvas, NULL, CANVAS "A,3,,ada,A,,\nB,4,,ada@u.edu,A,,\nC,7,e1,,A,,\n",
     CANVAS "A,3,,ada,A,,\nB,4,,ada@u.edu,A,,\nC,7,e1,,A,,\n", 3},
    {gradebook_for_canvas, "Lab Two", CANVAS, "no column for 'Lab Two'"},
    {gradebook_for_canvas, NULL, "Student,ID,Lab One (1),Lab One (2)\n", "two columns"},
    {gradebook_for_canvas, NULL, CANVAS "A,3,,ada\n", "gives no maximum", 2},
    {gradebook_for_canvas, NULL, CANVAS "Points Possible,,,,,5,(read only)\nA,3,,ada\n",
     "cannot read '(read only)' as the maximum", 2},
    {gradebook_for_canvas, NULL, CANVAS "Points Possible,,,,,5,\"1,000.00\"\nA,3,,ada",
     CANVAS "Points Possible,,,,,5,\"1,000.00\"\nA,3,,ada,,,910", 2},
    // Of these only a student whose name agrees, and a group, get their id's row.
    {gradebook_for_canvas, NULL,
     CANVAS POINTS "\"O'N\xc3\xa9, A\",1,,,,,\nB,2,,,,,\nC,3,,,,,\nD,4,,,,,\nE,5,,,,,\nF,6,,f,,,\n",
     CANVAS POINTS
     "\"O'N\xc3\xa9, A\",1,,,,,2.5\nB,2,,,,,2.5\nC,3,,,,,\nD,4,,,,,\nE,5,,,,,\nF,6,,f,,,\n",
     4,
     "{" DOWNLOADED("canvas", "onea", "1") "," DOWNLOADED("canvas", "team_3", "2") "," DOWNLOADED(
         "canvas", "x",
         "3") "," DOWNLOADED("canvas-groups", "e",
                             "4") "," DOWNLOADED("moodle", "E",
                                                 "5") "," STUDENT("f", "\"full_name\": \"G\"") "}"},
    {gradebook_for_moodle, NULL,
     WORKSHEET "Participant 1,A,R_1,,8\nParticipant 2,B,Blue,,8\nParticipant 3,C,R_1,,8\n"
               "Participant 4,D,Old,,8\nParticipant 5,E,Old,,8\nParticipant 6,,,,8\n",
     WORKSHEET "Participant 1,A,R_1,2,8\nParticipant 2,B,Blue,,8\nParticipant 3,C,R_1,2,8\n"
               "Participant 4,D,Old,2,8\nParticipant 5,E,Old,,8\nParticipant 6,,,2,8\n",
     1,
     "{" DOWNLOADED("moodle", "R 1", "2") "," DOWNLOADED("moodle", "Old-D", "4") "," DOWNLOADED(
         "moodle", "Team 5", "5") "," DOWNLOADED("moodle", "Participant", "6") "}"},
    {gradebook_for_moodle, NULL, WORKSHEET "Participant 7,B,,,\"1,000\"\n", "cannot read '1,000'",
     2},
    {gradebook_for_moodle, NULL,
     "\xef\xbb\xbfIdentifier,\"Full name\",Email address,Grade,Maximum Grade,Feedback comments\r\n"
     "Participant 1,A,ada@u.edu,,100.00,\r\nParticipant 7, B ,,,100.00,\"- good\tstart\r\n\"\r\n",
     "\xef\xbb\xbfIdentifier,\"Full name\",Email address,Grade,Maximum Grade,Feedback comments\r\n"
     "Participant 1,A,ada@u.edu,91,100.00,\"a&lt;b\"\r\n"
     "Participant 7, B ,,0,100.00,\"- good\tstart\r\n\"\r\n",
     1},
    {gradebook_for_moodle, NULL, "Maximum grade,Grade,Identifier\n5,3,Participant 7\n",
     "Maximum grade,Grade,Identifier\n5,0,Participant 7\n", 2},
    {gradebook_for_moodle, "Bewertung",
     "ID;Name;E-Mail-Adresse;Bewertung;Bestwertung\nTeilnehmer/in1;L, A;ada@u.edu;1,00;10,00\n",
     "ID;Name;E-Mail-Adresse;Bewertung;Bestwertung\nTeilnehmer/in1;L, A;ada@u.edu;9,1;10,00\n", 2},
    {gradebook_for_moodle, NULL,
     "First name,Last name,ID number,Email address,Assignment: Lab One "
     "(Real)\nA,L,,ada@u.edu,-\nE,V,e1,,-\n",
     "First name,Last name,ID number,Email address,Assignment: Lab One "
     "(Real)\nA,L,,ada@u.edu,45.5\nE,V,e1,,-\n",
     1},
};

// `text` maps each student's name to their identity, score and error message.
static GPtrArray *parse_rows(const char *text, Roster *roster)
{
    g_autoptr(json_t) json = json_loads(text, 0, NULL);
    ck_assert_ptr_nonnull(json);
    GPtrArray *rows = class_rows_new();
    const char *name;
    const json_t *fields;
    json_object_foreach (json, name, fields) {
        Student *student = student_new(name);
        student->full_name = json_dup_string(fields, "full_name");
        student->email = json_dup_string(fields, "email");
        student->id = json_dup_string(fields, "id");
        student->lms_id = json_dup_string(fields, "lms_id");
        student->layout = json_dup_string(fields, "layout");
        student->is_anonymous = json_get_bool(fields, "is_anonymous");
        roster_put_student(roster, student);
        g_autoptr(Result) result = result_new();
        result->is_graded = json_is_number(json_object_get(fields, "score"));
        result->score = json_get_number(fields, "score");
        result->max_score = json_get_number(fields, "max_score");
        result->error = json_dup_string(fields, "finding");
        class_rows_add(rows, student, result);
    }
    return rows;
}

START_TEST(gradebooks_are_filled)
{
    g_autoptr(Roster) roster = roster_new();
    g_autoptr(GPtrArray) rows =
        parse_rows(books[_i].students ? books[_i].students : rows_text, roster);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        books[_i].fill(&(Gradebook){write_file("book.csv", books[_i].before), books[_i].column,
                                    "lab", "Lab One", rows, warnings},
                       &error);
    if (error)
        ASSERT_CONTAINS(error->message, books[_i].after);
    else
        ck_assert_str_eq(text, books[_i].after);
    ck_assert_uint_eq(warnings->len, books[_i].warning_count);
}
END_TEST

void add_gradebook_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gradebooks_are_filled, 0, G_N_ELEMENTS(books));
}
