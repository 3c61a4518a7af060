// Zip, tar and 7z files. No path or link leads out of the archive.
#pragma once

#include "submission/tree.h"

#include <glib.h>

// Whether `name` has the suffix of an archive, in any letter case. If so, sets `*stem_length`,
// which may be NULL.
bool archive_is_named(const char *name, size_t *stem_length);
// Unpacks at most `*budget` bytes and subtracts them. The caller frees the result. Every failure is
// an ERROR_UNREADABLE.
Tree *archive_open(const char *name, GBytes *packed, size_t *budget, GError **error);
// Extracts the archive of a class into `directory`. A link that leads outside it becomes dangling.
bool archive_extract(const char *path, const char *directory, GError **error);
