// Lists and copies trusted directory trees, such as a course's. Symbolic links are followed, and
// names that start with a dot are skipped.
#pragma once

#include <glib.h>

// Returns the regular files under `root` as sorted relative paths; none if `root` is not a readable
// directory. The caller frees them.
GStrv file_tree_list(const char *root);

// Like file_copy(), and `to` is executable if `from` is.
bool file_copy_with_mode(const char *from, const char *to, GError **error);

// Copies each file that file_tree_list() returns for `from`.
bool file_tree_copy(const char *from, const char *to, GError **error);

// Whether the owner may execute `path`. Unlike access(), it ignores a noexec mount.
bool file_has_execute_bit(const char *path);
