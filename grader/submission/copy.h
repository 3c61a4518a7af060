// Copies a submission's plain files.
#pragma once

#include <glib.h>

// Copies what a Tree lists, and adds it to `sum`. Either `to` or `sum` may be NULL. Fails if an
// entry is unreadable, and with ERROR_LIMIT past TREE_MAX_BYTES.
bool directory_copy(const char *from, const char *to, GChecksum *sum, GError **error);
void checksum_add_file(GChecksum *sum, const char *path, GBytes *bytes);
