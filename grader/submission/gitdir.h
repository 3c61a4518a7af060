// Locates a repository's metadata, checks that it is self-contained, and exposes only its objects
// and references. Neither libgit2 nor git ever opens a student's git directory.
#pragma once

#include <glib.h>

typedef enum {
    TRUST_NONE,  // a submission: nothing outside its directory is read
    TRUST_OWNER, // the user's own repository, which can be a worktree or have alternates
} Trust;

// Makes the empty directory `view` a bare repository with the HEAD, references, objects and
// `shallow` file of the repository at `path`, but with none of its configuration or hooks.
// Fails with an ERROR_UNREADABLE if that repository reaches outside `path` or uses SHA-256.
bool gitdir_create_view(const char *path, Trust trust, const char *view, GError **error);
// Writes the files of a bare repository other than its objects.
bool gitdir_initialize(const char *directory, const char *head, const char *packed_refs,
                       GError **error);
