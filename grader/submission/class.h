// Reads the students of a class, and the location of their work, from any kind of source.
#pragma once

#include "model/roster.h"
#include "submission/class_source.h"

#include <glib.h>

// Fails with ERROR_USAGE if `source` does not exist or is `output_directory`.
bool class_validate_source(const char *source, const char *output_directory, GError **error);
// Each student of the result has a `source`, `versions` or an `error`. The caller frees the result.
// Fails if the source is invalid, is ambiguous or has no submissions.
Roster *class_read(const ClassSource *from, GError **error);
