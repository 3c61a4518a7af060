// Reads a student's files from a file, a directory, an archive or a git repository. Nothing is
// checked out.
#pragma once

#include "model/sources.h"
#include "submission/read_result.h"

#include <glib.h>

// Finds the manifest's file, its includes and its launch file, or a program's files. If `path` is a
// file other than an archive, it is the kernel or one of the program's files. Work that exists but
// cannot be read is a FINDING_UNREADABLE error. A note of that kind means that a different version
// exists beside the one that was read.
//
// The caller frees the result. Fails if `path` does not exist, on an I/O error, and for a corrupt
// repository.
Submission *submission_read(const char *path, const Manifest *manifest, ReadMode mode,
                            GError **error);
// Like submission_read() with READ_COMMIT, for the commit that `revision` selects.
Submission *submission_read_at(const char *path, const Manifest *manifest, Revision revision,
                               GError **error);
