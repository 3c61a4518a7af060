// The data files of a harness. A public one is in assignments/NAME, and a hidden one has the same
// relative path in reference/NAME.
#pragma once

#include "util/arithmetic.h"

#include <glib.h>

#define MAX_DATA_FILE_BYTES (256 * MIB)

// Both strings are borrowed, and are NULL for a harness that belongs to no assignment.
typedef struct {
    const char *public_directory;
    const char *hidden_directory;
    bool may_read_hidden; // the case's findings are redacted
} DataDirectories;

// Returns the absolute path of the file `path`: the hidden one if it exists and may be read, and
// otherwise the public one. The caller frees it. Sets ERROR_COURSE if there is no such file.
char *data_file_find(const DataDirectories *directories, const char *path, GError **error);

// Returns a new array of double with the numbers of a text file, which white space, commas or
// semicolons separate. '#' starts a comment. An error names a line but never quotes the file.
GArray *data_file_read_numbers(const char *path, GError **error);
