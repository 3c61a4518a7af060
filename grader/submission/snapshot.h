// Copies a submission so that reading the copy gives the same result as reading the original.
#pragma once

#include <glib.h>

// Copies the files of the directory `from`, and records its links and the entries that are
// unreadable or past a limit. Adds all of it to `sum`, which may be NULL.
bool snapshot_directory(const char *from, const char *to, GChecksum *sum, GError **error);
// Copies the file `from`, and the launch file of a kernel, into the directory `to`. Adds them to
// `sum`, and sets `*name` to the name of the copy, which the caller frees.
bool snapshot_file(const char *from, const char *to, GChecksum *sum, char **name, GError **error);
// Copies a local repository's objects, references and working files, and adds the references and
// the working files to `sum`. Sets `*head`, which the caller frees, if HEAD is a commit.
bool snapshot_repository(const char *from, const char *to, GChecksum *sum, char **head,
                         GError **error);
// Adds the references of a new clone to `sum`, and sets `*head` if HEAD is a commit.
bool snapshot_sum_clone(const char *path, GChecksum *sum, char **head, GError **error);
// Records that the submission is unreadable. `predicate` follows "the submission" in the finding.
bool snapshot_unreadable(const char *to, const char *predicate, GChecksum *sum, GError **error);
