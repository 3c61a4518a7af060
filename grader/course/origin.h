// The file in which a student's repository records the course and the homework that it is for.
#pragma once

#include <glib.h>

#define ORIGIN_FILE ".clgrade.yaml"

// Any string may be NULL.
typedef struct {
    char *directory; // that contains the file; an absolute path without symbolic links
    char *course;    // as the file gives it
    char *homework;
} Origin;

// Reads the file in `path` or in its nearest ancestor, without leaving a repository. `*origin` is
// zero if there is no file. Fails if the file is invalid.
bool origin_find(const char *path, Origin *origin, GError **error);
// Writes the file, unless `course` and `homework` are both NULL.
bool origin_save(const char *directory, const char *course, const char *homework, GError **error);
// A course's harness runs unconfined, so a repository may select only a course that this user has
// chosen before. This records that choice, unless the user's cache directory is read-only.
void origin_trust_course(const char *root);
bool origin_is_course_trusted(const char *root);
void origin_clear(Origin *origin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Origin, origin_clear)
