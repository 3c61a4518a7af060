// The regular files of a directory, an archive or a commit, by path. Links are never followed.
#pragma once

#include "util/arithmetic.h"

#include <glib.h>

#define TREE_MAX_ENTRIES 50000
#define TREE_MAX_DEPTH 6
#define TREE_MAX_BYTES (256 * MIB) // of an archive, or of a directory that is copied

typedef enum { TREE_FOUND, TREE_ABSENT, TREE_TOO_LARGE, TREE_ERROR } TreeOutcome;

// The values are stored in SKIPPED_FILE.
typedef enum {
    SKIPPED_LINK,       // a symbolic link; `detail` is its target
    SKIPPED_HIDDEN,     // a name that starts with a dot
    SKIPPED_REPOSITORY, // the metadata of a nested repository
    SKIPPED_LIMIT,      // past a size, depth or entry-count limit
    SKIPPED_UNREADABLE,
} SkippedKind;

// An entry that Tree.list() left out. The path "" stands for the entire tree.
typedef struct {
    SkippedKind kind;
    char *path;
    char *detail; // except for a link, a predicate for a message: "is a git submodule"
} SkippedEntry;

typedef struct Tree Tree;
struct Tree {
    // Sets `*contents`, which the caller frees, with TREE_FOUND, and `*error` with TREE_ERROR.
    TreeOutcome (*read)(Tree *tree, const char *path, size_t limit, GBytes **contents,
                        GError **error);
    // Adds paths to `paths`, within the limits above and outside directories that start with a dot.
    // Reports every other entry to tree_skip().
    bool (*list)(Tree *tree, GPtrArray *paths, GError **error);
    void (*close)(Tree *tree);
    char *commit;               // NULL for a directory and for a repository with no commits
    const char *empty_reason;   // set if a repository has no such revision
    GPtrArray *paths;           // cached by tree_get_paths()
    GTree *skipped;             // SkippedEntry by path; NULL if there is none
    bool is_truncated;          // the listing stopped at TREE_MAX_ENTRIES
    bool is_shared;             // it contains other students' files too, so none may be included
    bool has_outside_reference; // an include or a link led outside the root
};

void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)
// Lists the tree on the first call. The tree owns the result.
const GPtrArray *tree_get_paths(Tree *tree, GError **error);
void tree_skip(Tree *tree, SkippedKind kind, const char *path, const char *detail);
// Calls tree_skip() and returns true if the last component of `path` starts with a dot.
bool tree_skip_if_hidden(Tree *tree, const char *path);
void tree_skip_too_deep(Tree *tree, const char *path);
// Returns a new array of borrowed entries, sorted by path.
GPtrArray *tree_get_skipped(const Tree *tree);
// The skipped entry that is `path` or a directory above it, or NULL.
const SkippedEntry *tree_find_skipped(const Tree *tree, const char *path);
// Follows the symbolic links in `path` of a listed tree. Returns NULL and sets `*blocker` if one
// leads outside the tree, or if the path is in another skipped entry.
char *tree_resolve_path(const Tree *tree, const char *path, const SkippedEntry **blocker);
char *skipped_entry_describe(const SkippedEntry *entry);

// Adds a FINDING_UNREADABLE error to `findings`. `hint` may be NULL.
void report_unreadable(GPtrArray *findings, const char *message, const char *hint);
