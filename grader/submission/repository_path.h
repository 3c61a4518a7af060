// Recognizes a git repository by its directory entries, without opening it.
#pragma once

bool repository_is_bare(const char *path);
bool repository_has_working_files(const char *path);
bool repository_exists(const char *path);
// Returns `path` if it is a repository, or else its only entry if that is one, or else NULL. The
// caller frees the result.
char *repository_find(const char *path);
