// A Tree of the files in a directory.
#pragma once

#include "submission/tree.h"

#include <glib.h>

// In each directory of a snapshot: the entries of the original that were skipped. The name ""
// stands for the directory itself.
#define SKIPPED_FILE ".clgrade-skipped.json"
#define PERMISSION_DENIED "cannot be read: permission denied"

// The caller frees the result with tree_free(). Fails with ERROR_SYSTEM if `path` does not resolve.
Tree *directory_tree_open(const char *path, GError **error);
// Whether the entry `name` at the root of `tree` is a symbolic link, or was one before a snapshot.
// Does not list the tree, which must come from directory_tree_open().
bool directory_tree_has_link(Tree *tree, const char *name);
