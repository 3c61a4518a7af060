// Copies a program assignment's files for students.
#pragma once

#include "course/assignment.h"

#include <glib.h>

// Fails with ERROR_COURSE if a file of assignments/NAME/ or skeletons/NAME/ seems to be, or to be
// built from, one of reference/NAME/.
bool program_require_no_secrets(const Assignment *assignment, GError **error);

// Writes the skeleton, the handout and the public data into `directory`, as the program sees them.
bool program_write_starter(const Assignment *assignment, const char *directory, GError **error);
