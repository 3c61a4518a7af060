// Reads blobs straight from a commit, so that no hook, filter or submodule ever runs.
#pragma once

#include "submission/gitdir.h"
#include "submission/tree.h"

#include <git2.h>
#include <glib.h>

typedef struct {
    git_repository *git;
    char *view; // a temporary directory; see gitdir_create_view()
} Repository;

// Initializes libgit2 on the first call. Thread-safe.
void git_initialize(void);
// Converts a negative libgit2 `status` to an ERROR_INPUT.
bool git_succeeded(int status, GError **error);
// The caller frees the result. For the ERROR_UNREADABLE cases, see gitdir_create_view().
Repository *repository_open(const char *path, Trust trust, GError **error);
void repository_free(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)
// Returns the files of `commit`, or an empty tree for NULL. `repository` must outlive the result.
Tree *repository_open_tree(const Repository *repository, const git_commit *commit, GError **error);
// Returns every direct git_reference, sorted by name. The caller frees the array.
GPtrArray *repository_list_references(const Repository *repository, GError **error);
// Whether a remote's branch contains HEAD.
bool repository_is_pushed(const Repository *repository);
