#include "model/roster.h"
#include "model/finding.h"
#include "model/sources.h"

StoredPart *stored_part_new(const char *assignment)
{
    StoredPart *part = g_rc_box_new0(StoredPart);
    part->assignment = g_strdup(assignment);
    part->sources_digest = g_strdup(NO_SOURCES);
    part->findings = findings_new();
    return part;
}

StoredPart *stored_part_ref(StoredPart *part)
{
    return g_rc_box_acquire(part);
}

static void stored_part_clear(void *data)
{
    StoredPart *part = data;
    g_free(part->assignment);
    g_free(part->sources_digest);
    g_free(part->commit);
    g_ptr_array_unref(part->findings);
    g_free(part->error);
    g_clear_pointer(&part->terms, read_terms_free);
}

void stored_part_unref(StoredPart *part)
{
    g_rc_box_release_full(part, stored_part_clear);
}

ReadTerms *read_terms_new(int64_t deadline, int late_days, const char *ref)
{
    ReadTerms *terms = g_new(ReadTerms, 1);
    *terms = (ReadTerms){deadline, late_days, g_strdup(ref ? ref : "")};
    return terms;
}

void read_terms_free(ReadTerms *terms)
{
    g_free(terms->ref);
    g_free(terms);
}

void collected_version_free(CollectedVersion *version)
{
    g_free(version->path);
    g_free(version->file);
    g_free(version->digest);
    g_free(version->commit);
    g_free(version);
}

void run_settings_clear(RunSettings *settings)
{
    g_free(settings->course);
    g_free(settings->policy);
    g_free(settings->ref);
    g_free(settings->deadline);
    g_free(settings->layout);
    *settings = (RunSettings){};
}

static void attempt_free(void *data)
{
    Attempt *attempt = data;
    g_free(attempt->directory);
    g_free(attempt->time);
    g_free(attempt->zone);
    g_free(attempt);
}

Student *student_new(const char *name)
{
    Student *student = g_new(Student, 1);
    *student = (Student){
        .name = g_utf8_make_valid(name, -1),
        .attempts = g_ptr_array_new_with_free_func(attempt_free),
        .versions = g_ptr_array_new_with_free_func((GDestroyNotify)collected_version_free),
        .parts = g_ptr_array_new_with_free_func((GDestroyNotify)stored_part_unref),
    };
    return student;
}

void student_free(Student *student)
{
    char *const strings[] = {student->name,   student->full_name, student->email,
                             student->id,     student->lms_id,    student->team,
                             student->layout, student->source,    student->commit,
                             student->error,  student->rejection, student->last_error};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_clear_pointer(&student->former_names, g_ptr_array_unref);
    g_ptr_array_unref(student->attempts);
    g_ptr_array_unref(student->versions);
    g_ptr_array_unref(student->parts);
    g_free(student);
}

Attempt *student_add_attempt(Student *student, const char *directory, const char *time)
{
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){g_strdup(directory), g_strdup(time)};
    g_ptr_array_add(student->attempts, attempt);
    return attempt;
}

StoredPart *student_find_part(const Student *student, const char *assignment)
{
    for (guint i = 0; i < student->parts->len; i++) {
        StoredPart *part = student->parts->pdata[i];
        if (g_str_equal(part->assignment, assignment))
            return part;
    }
    return NULL;
}

void student_set_error(Student *student, const char *message)
{
    g_free(student->error);
    student->error = g_utf8_make_valid(message, -1);
}

void student_reject(Student *student, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    student_set_error(student, message);
    g_free(student->rejection);
    student->rejection = g_strdup(student->error);
}

Roster *roster_new(void)
{
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){
        .students = g_ptr_array_new_with_free_func((GDestroyNotify)student_free),
        .students_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    return roster;
}

void roster_free(Roster *roster)
{
    g_hash_table_unref(roster->students_by_name);
    g_ptr_array_unref(roster->students);
    g_ptr_array_unref(roster->notes);
    g_free(roster->layout);
    g_free(roster->name);
    g_free(roster->title);
    run_settings_clear(&roster->settings);
    g_free(roster);
}

Student *roster_find_student(const Roster *roster, const char *name)
{
    return g_hash_table_lookup(roster->students_by_name, name);
}

void roster_put_student(Roster *roster, Student *student)
{
    Student *replaced = roster_find_student(roster, student->name);
    g_hash_table_replace(roster->students_by_name, student->name, student);
    guint index;
    if (replaced && g_ptr_array_find(roster->students, replaced, &index)) {
        roster->students->pdata[index] = student;
        student_free(replaced);
    } else {
        g_ptr_array_add(roster->students, student);
    }
}

Student *roster_remove_student(Roster *roster, const char *name)
{
    const Student *student = roster_find_student(roster, name);
    guint index;
    if (!student || !g_ptr_array_find(roster->students, student, &index))
        return NULL;
    g_hash_table_remove(roster->students_by_name, name);
    return g_ptr_array_steal_index(roster->students, index);
}

void roster_add_note(Roster *roster, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(roster->notes, g_utf8_make_valid(note, -1));
}

GPtrArray *roster_group_by_team(const Roster *roster)
{
    GPtrArray *teams = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) members_by_team = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < roster->students->len; i++) {
        Student *student = roster->students->pdata[i];
        char *team = student->error ? NULL : student->team;
        GPtrArray *members = team ? g_hash_table_lookup(members_by_team, team) : NULL;
        if (!members) {
            members = g_ptr_array_new();
            g_ptr_array_add(teams, members);
        }
        if (team)
            g_hash_table_insert(members_by_team, team, members);
        g_ptr_array_add(members, student);
    }
    return teams;
}

GHashTable *roster_get_renames(const Roster *roster)
{
    GHashTable *renames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < roster->students->len; i++) {
        const Student *student = roster->students->pdata[i];
        for (guint j = 0; student->former_names && j < student->former_names->len; j++) {
            const char *former_name = student->former_names->pdata[j];
            const Student *namesake = roster_find_student(roster, former_name);
            // A collection retains the records of early releases, which have no former names.
            if (!namesake || !namesake->former_names)
                g_hash_table_insert(renames, g_strdup(former_name), g_strdup(student->name));
        }
    }
    return renames;
}
