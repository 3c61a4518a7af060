// Decides which directory of a Tree has an assignment's program, and reads it.
#pragma once

#include "model/sources.h"
#include "submission/read_result.h"
#include "submission/tree.h"

#include <glib.h>

// `manifest->program` must be set. The caller frees the result.
Submission *program_search_tree(Tree *tree, const Manifest *manifest, ReadMode mode,
                                GError **error);

// Reads the program that the regular file at the absolute `path` belongs to. With READ_COMMIT the
// file is the entire submission, since those beside it are other students'.
Submission *program_read_file(const char *path, const Manifest *manifest, ReadMode mode,
                              GError **error);
