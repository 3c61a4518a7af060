// The archives inside one submission, which share limits on their number, nesting and size.
#pragma once

#include "submission/tree.h"

#include <glib.h>

#define MAX_ARCHIVE_DEPTH 3

typedef struct {
    GPtrArray *trees;
    size_t unpack_budget; // in bytes
} ArchiveSet;

ArchiveSet archive_set_make(void);
void archive_set_clear(ArchiveSet *set);

// Opens the archive at `path` in `outer`, which is inside `depth` archives. `set` owns the result.
// Fails with ERROR_UNREADABLE if the archive is damaged or past a limit.
Tree *archive_set_open(ArchiveSet *set, Tree *outer, const char *path, unsigned depth,
                       GError **error);

// Opens the archive at `path` in `outer`; see archive_open().
Tree *tree_open_archive(Tree *outer, const char *path, size_t *budget, GError **error);
