// Temporary directories. They have one parent, which is removed when the program ends for any
// reason. The caller frees each returned path; NULL means that `error` is set.
#pragma once

#include <glib.h>

// Creates a directory that only this user can access.
char *tempdir_create(GError **error);
// Like tempdir_create(), and sets `*number` to a value below `number_count` that no other existing
// directory of this process or its forks has.
char *tempdir_create_numbered(unsigned number_count, unsigned *number, GError **error);
// Ignores errors, and accepts NULL. Does not follow symbolic links or cross mount points.
void path_remove_recursively(const char *path);
