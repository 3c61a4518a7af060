// A class: its students, the location of their work, and what was read from it.
//
// Each struct owns its strings and arrays. A string is NULL when its value is unknown.
#pragma once

#include <glib.h>
#include <stdint.h>

// An upload that Blackboard or Gradescope has timestamped.
typedef struct {
    char *directory; // relative to the student's source; never NULL
    char *time;      // as the LMS wrote it; never NULL
    char *zone;      // the abbreviation of the time zone
} Attempt;

// A copy of a student's work in a collection. The times are Unix times on the collecting host, so
// they do not depend on commit dates.
typedef struct {
    char *path; // relative to the collection; never NULL
    char *file; // the name of the file in `path`, if the source was a single file
    char *digest;
    char *commit;
    int64_t seen_at;    // when it was first copied
    int64_t not_before; // the last time at which it did not exist yet, or 0
    bool added_after_first_run;
} CollectedVersion;

// The settings that select a version of a student's work and determine how late it is.
typedef struct {
    int64_t deadline; // a Unix time; 0 without a deadline
    int late_days;    // the policy's limit
    char *ref;        // "" for HEAD
} ReadTerms;

// What was read from a student's work for one assignment. The members of a team share one.
typedef struct {
    char *assignment;
    char *sources_digest; // the key of the files in the store, or NO_SOURCES; never NULL
    char *commit;
    GPtrArray *findings; // of Finding; never NULL
    char *error;         // why the work could not be read, if the student is not the cause
    int late_days;
    ReadTerms *terms;     // NULL if nothing was read, and in the records of early releases
    bool has_stale_terms; // `terms` differs from the policy, and the last finding reports that
} StoredPart;

typedef struct {
    // Identity.
    char *name; // valid UTF-8; the name of the student's results directory
    char *full_name;
    char *email;
    char *id;
    char *lms_id;
    char *team;
    char *layout;      // the name of the download's layout, which identifies the LMS of `lms_id`
    bool is_anonymous; // the download hides the student's identity

    // The location of the work. A results directory does not store these fields.
    char *source;            // a path, which need not be UTF-8, or a URL; NULL in a collection
    char *commit;            // the commit that the roster pins
    char *error;             // why the work cannot be read
    char *rejection;         // see student_reject()
    GPtrArray *former_names; // the names under other layouts; NULL unless read from a directory
    GPtrArray *attempts;     // of Attempt, oldest first; empty if the LMS gives no times
    bool has_unread_text;    // text that was typed into the LMS contains a kernel or a link

    // Only in a collection.
    GPtrArray *versions; // of CollectedVersion, oldest first
    char *last_error;    // why the last run of `collect` failed, if an earlier one succeeded
    int64_t checked_at;  // the Unix time at which the last successful copy began

    // Only in a results directory.
    GPtrArray *parts; // of StoredPart
} Student;

// The options that a results directory retains between runs.
typedef struct {
    char *course; // an absolute path
    char *policy; // an absolute path
    char *ref;
    char *deadline;
    char *layout;
} RunSettings;

typedef struct {
    GPtrArray *students; // of Student, in the order of the source
    GHashTable *students_by_name;
    GPtrArray *notes;   // of strings, for the TA
    char *layout;       // a description of the source, such as "a roster"
    bool is_incomplete; // a note reports something that the TA must resolve

    // Only in a results directory.
    char *name; // of the assignment or homework
    char *title;
    RunSettings settings;
} Roster;

// The result has no findings, NO_SOURCES, and a reference count of 1.
StoredPart *stored_part_new(const char *assignment);
StoredPart *stored_part_ref(StoredPart *part);
void stored_part_unref(StoredPart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredPart, stored_part_unref)

// `ref` may be NULL.
ReadTerms *read_terms_new(int64_t deadline, int late_days, const char *ref);
void read_terms_free(ReadTerms *terms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReadTerms, read_terms_free)

void collected_version_free(CollectedVersion *version);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CollectedVersion, collected_version_free)

void run_settings_clear(RunSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunSettings, run_settings_clear)

// Replaces invalid UTF-8 in `name`.
Student *student_new(const char *name);
void student_free(Student *student);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Student, student_free)
// Returns the new attempt, which `student` owns.
Attempt *student_add_attempt(Student *student, const char *directory, const char *time);
// Returns NULL if nothing is stored for `assignment`.
StoredPart *student_find_part(const Student *student, const char *assignment);
void student_set_error(Student *student, const char *message);
// Sets `error` and `rejection`: the work cannot be attributed to this student, so the result is
// `review`, and the files of an earlier run do not replace it.
void student_reject(Student *student, const char *format, ...) G_GNUC_PRINTF(2, 3);

Roster *roster_new(void);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)
// Returns NULL if no student has `name`.
Student *roster_find_student(const Roster *roster, const char *name);
// Takes ownership of `student`. It replaces the student with the same name, or else is appended.
void roster_put_student(Roster *roster, Student *student);
// Returns the removed student, which the caller frees, or NULL if no student has `name`.
Student *roster_remove_student(Roster *roster, const char *name);
void roster_add_note(Roster *roster, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Returns an array with a GPtrArray of borrowed Students for each team. A student who has no team,
// or has an error, is alone in one.
GPtrArray *roster_group_by_team(const Roster *roster);
// Maps each former name that no longer identifies a student to the current name. The table owns its
// strings.
GHashTable *roster_get_renames(const Roster *roster);
