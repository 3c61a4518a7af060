// The private directory tree in which a student's build and program run. Its files are untrusted,
// so these functions follow no symbolic link in it. Each fails with ERROR_SYSTEM.
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    char *root;
    char *directory; // the working directory of commands, and the only one that they can write
    char *tools;     // commands can read and execute it, and find programs in its bin/
    uid_t user;      // that commands run as
    // Maps a symbolizer's command line to its output, which every run of one build can reuse.
    GHashTable *symbolizer_outputs;
    const char
        *source_directory; // below `directory`, and omitted from lines; borrowed; may be NULL
} Workspace;

Workspace *workspace_new(GError **error);
// Removes the tree. No command may be running.
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

// `path` is relative to `workspace->directory`. Replaces what is there, and creates its parents.
bool workspace_write_file(const Workspace *workspace, const char *path, GBytes *bytes,
                          bool is_executable, GError **error);
// Returns the first `limit` bytes, or NULL if `path` is not a regular file. The caller owns them.
GBytes *workspace_read_file(const Workspace *workspace, const char *path, size_t limit);

// Keeps the directory as it is now, once. workspace_restore() must follow before the next command.
bool workspace_save(const Workspace *workspace, GError **error);
// Returns the directory to its saved state, so that no run can pass data to the next.
bool workspace_restore(const Workspace *workspace, GError **error);
