#include "submission/registration.h"
#include "model/roster.h"
#include "submission/remote.h"

#define MAX_NAME_BYTES 200

// A student's results go in a directory of this name, beside the files of the class.
static bool is_valid_name(const char *name)
{
    static const char *const reserved_names[] = {"grades.csv", "index.html", "leaderboard.html",
                                                 "collection.json", NULL};
    for (const char *byte = name; *byte; byte++) {
        if (*byte == '/' || (unsigned char)*byte < ' ')
            return false;
    }
    return name[0] && name[0] != '.' && strlen(name) <= MAX_NAME_BYTES &&
           !g_strv_contains(reserved_names, name);
}

// The fields that are not compared are derived from `source`.
static bool is_duplicate(const Student *student, const Student *other)
{
    const char *const pairs[][2] = {
        {student->source, other->source},
        {student->commit, other->commit},
        {student->full_name, other->full_name},
        {student->email, other->email},
        {student->id, other->id},
        {student->team, other->team},
        {student->error, other->error},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (g_strcmp0(pairs[i][0], pairs[i][1]) != 0)
            return false;
    }
    return true;
}

static char *describe_source(const Student *student)
{
    return remote_hide_secrets(student->source ? student->source : "");
}

void register_student(Roster *roster, Student *student)
{
    g_autoptr(Student) added = student;
    Student *existing = roster_find_student(roster, added->name);
    if (!is_valid_name(added->name)) {
        roster_add_note(roster,
                        "'%.200s' is not a valid directory name, so it is not graded; rename it",
                        added->name);
        roster->is_incomplete = true;
    } else if (!existing) {
        roster_put_student(roster, g_steal_pointer(&added));
    } else if (is_duplicate(existing, added)) {
        roster_add_note(roster, "%s is listed twice", added->name);
    } else {
        g_autofree char *first_source = describe_source(existing);
        g_autofree char *second_source = describe_source(added);
        student_reject(existing, "%s is listed twice, with '%s' and '%s'; keep one", added->name,
                       first_source, second_source);
    }
}
