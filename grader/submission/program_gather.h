// Reads the files of one copy of a program: those that the assignment lists, and no others.
#pragma once

#include "model/sources.h"
#include "submission/read_result.h"
#include "submission/tree.h"

#include <glib.h>

// `root` is the program's directory in `tree`: "" or a path with a final slash. `main_path` is the
// file of `tree` that is taken as `manifest->file`. Nothing else is read from a shared tree.
//
// The result has no sources if a required file is missing or a submitted one is unreadable. The
// caller frees it. Fails only on an I/O error.
Submission *program_gather(Tree *tree, const char *root, const char *main_path,
                           const Manifest *manifest, GError **error);

// Returns the normalized text of `path`, following links inside the tree. Fails with
// ERROR_UNREADABLE if it is not plain text of up to `limit` bytes. The caller frees the result.
char *tree_read_text(Tree *tree, const char *path, size_t limit, GError **error);

// Returns the paths of the tree's files, and of its links and other skipped entries that are not
// hidden. The array borrows them from `tree`.
GPtrArray *tree_list_entries(Tree *tree, GError **error);
