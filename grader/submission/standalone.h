// Reads a kernel that the user names on the command line, outside any submission.
#pragma once

#include "submission/read_result.h"

#include <glib.h>

// Relative includes resolve as for a compiler: through parent directories and symbolic links. The
// paths in the result start at the nearest directory that contains every included file. The caller
// frees the result. Fails if `path` is not a readable regular file.
Submission *standalone_kernel_read(const char *path, GError **error);
