// Finds hidden data among the public files of a course, by observing what the harnesses open. That
// covers a harness that opens files itself, as well as one that uses harness.h.
#pragma once

#include "course/assignment.h"
#include "course/course.h"

#include <glib.h>

// Returns the paths, relative to the course, of the files in assignments/NAME and
// skeletons/NAME that a kit of the assignments `names` must not have. Those are the files with the
// contents of one that only hidden cases read, and the others in their subdirectories unless a
// public case reads from there. Fails if a case that reads files cannot be recorded.
GPtrArray *hidden_data_find(const Course *course, const char *const *names, GError **error);

// Loads the harness of `copy`, a copy of an assignment, and records its cases if they read data
// files, to show that those were copied.
bool hidden_data_check_copy(const Assignment *copy, GError **error);
