// Copies the documentation that an assignment's handout depends on.
#pragma once

#include "course/assignment.h"

#include <glib.h>

#define HANDOUT_LINK "\\]\\(\\.\\./\\.\\./" // matches the start of a link to the course's root

// Copies the pages of the course's docs/ that the handout links to, into `to`/docs. A missing
// handout or page is not an error.
bool handout_copy_pages(const Assignment *assignment, const char *to, GError **error);
