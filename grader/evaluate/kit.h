// Copies of a course: the kit that students get, and the complete copy for grading.
#pragma once

#include "course/course.h"

#include <glib.h>

// Copies the named assignments, with current forecasts and their references.
bool course_copy_for_grading(const Course *course, const char *const *names,
                             const char *destination, GError **error);

// Copies the named assignments, with current forecasts and their skeletons. Returns the paths of
// the hidden data that it left out, as hidden_data_find() does, or NULL on failure.
GPtrArray *course_copy_for_students(const Course *course, const char *const *names,
                                    const char *destination, GError **error);
