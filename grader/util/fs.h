// Files, directories and paths. The caller frees each returned non-const string or vector. A
// function with an `error` fails with ERROR_SYSTEM or a G_FILE_ERROR unless its comment says more.
#pragma once

#include <glib.h>

// The real path of this program. Borrowed.
const char *get_executable_path(void);
// Resolves `relative` against the directory of this program.
char *resolve_executable_relative_path(const char *relative);
// Whether the permissions of `path` or of an ancestor deny other users access.
bool path_is_private(const char *path);
// Whether the last components of `path` are `suffix`, ignoring ASCII case.
bool path_ends_with(const char *path, const char *suffix);

// The sorted names in the directory, without dot files.
GStrv directory_list(const char *path, GError **error);
bool directory_contains(const char *directory, const char *name);
// Creates missing parents too, and succeeds if the directory exists.
bool directory_create(const char *path, GError **error);
// Like directory_create(), but a new directory is accessible only to its owner and group.
bool directory_create_private(const char *path, GError **error);

// Sets `*text` to the NUL-terminated contents. Fails with ERROR_INPUT if `path` is not a regular
// file, and with ERROR_LIMIT if it has more than `limit` bytes.
bool file_read(const char *path, size_t limit, char **text, size_t *size, GError **error);
// Returns up to `limit` bytes from the start of `fd`, or NULL unless it is a regular file. The
// caller owns them. A NUL follows them.
GBytes *fd_read_start(int fd, size_t limit);
// Maps a trusted file of any size. The caller owns the bytes, whose data is NULL if there are none.
GBytes *file_map(const char *path, GError **error);
// file_read() followed by string_normalize(). Fails with ERROR_INPUT for damaged UTF-16.
char *file_read_text(const char *path, size_t limit, GError **error);
// The file_save functions replace the file atomically, and create its directory if necessary.
bool file_save(const char *path, const char *text, GError **error);
bool file_save_in(const char *directory, const char *name, const char *text, GError **error);
bool file_save_bytes(const char *path, GBytes *bytes, GError **error);
// Succeeds without writing if `path` exists. It never replaces a file, so processes that race to
// create one all read the same text afterwards.
bool file_create_once(const char *path, const char *text, GError **error);
