// The homeworks of a course, as students may see them: a title and weighted parts.
#pragma once

#include "course/course.h"
#include "course/policy.h"

#include <glib.h>

// Opens the assignment `name` without its grading file, or else the homework `name`. The caller
// frees the result. Fails as policy_open() does.
Policy *homework_or_assignment_open(const Course *course, const char *name, GError **error);
// Returns the Policy of each homework that is not named like an assignment. The caller frees the
// array. An invalid grading file is left out, and its error is appended to `problems`.
GPtrArray *homeworks_open(const Course *course, GString *problems);
// Returns the names of the parts. The caller frees them.
GStrv homework_list_parts(const Policy *homework);
// Writes the title and the parts, and nothing else, into the kit at `kit_directory`.
bool homework_save_public(const Policy *homework, const char *kit_directory, GError **error);
