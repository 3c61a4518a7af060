// The common steps of reading an LMS's download. An LMS puts the student's name into each file's
// name; these functions give each student a directory instead.
#pragma once

#include "model/roster.h"
#include "submission/class_source.h"

#include <glib.h>

typedef struct {
    const char *layout;
    const char *directory;
    GPtrArray *entries; // the sorted names that match the layout
    const ClassSource *from;
    Roster *roster;
} Download;

// Returns the first `group_count` capture groups of `pattern` in `entry`, or NULL if it does not
// match. A group that did not participate is "". The caller frees the result.
GStrv download_match_entry(const char *pattern, const char *entry, int group_count);
// Returns the roster's student with `name`, or NULL if `name` is invalid. A new student is added
// with an empty source directory, `full_name` and `lms_id`; those two may be NULL.
Student *download_get_student(const Download *download, const char *name, const char *full_name,
                              const char *lms_id);
// Records the names that `entry` may have had. Rejects the student, and returns false, if the entry
// is a symbolic link, which no LMS writes. Returns false if `student` is NULL.
bool download_accept_entry(const Download *download, const char *entry, Student *student);
// Accepts `entry`, and copies it to `relative_path` under the student's source. A failure sets the
// student's error.
void download_copy_entry(const Download *download, const char *entry, Student *student,
                         const char *relative_path);
// Sets `has_unread_text` if the file at `path` is unreadable, or contains a kernel or a link.
void download_inspect_text(const char *path, Student *student);
void download_add_former_names(const char *directory, const char *entry, Student *student);
