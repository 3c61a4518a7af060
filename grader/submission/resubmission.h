// A suffix such as "-1" can be Canvas's or the student's own, as in "tile-16.h". A file gets the
// longest of its possible names that the assignment or another of the student's files refers to.
#pragma once

#include "model/sources.h"

#include <glib.h>

// Canvas stores a second upload of "scan.cl" as "scan-1.cl" or "scan-UUID.cl". If `directory` has
// such files, copies it to `output_directory` with their names restored, and sets `*is_copied`.
// Adds an `unreadable` finding if two different files would get one name.
bool resubmission_restore_names(const char *directory, const Manifest *manifest,
                                const char *output_directory, bool *is_copied, GPtrArray *findings,
                                GError **error);
// Returns NULL if `file_name` has no resubmission suffix. The caller frees the result.
char *resubmission_strip_suffix(const char *file_name);
