// Chooses the commit to grade, and reports the commits that this choice leaves out.
#pragma once

#include "model/sources.h"
#include "submission/read_result.h"
#include "submission/repository.h"

#include <glib.h>

typedef struct {
    Submission *submission;
    bool is_head; // no commit is newer than the one that was read, on the branch that HEAD names
} RevisionReading;

// The caller frees the result's `submission`, which is NULL on failure. Fails with ERROR_UNREADABLE
// if the commit to grade is ambiguous or absent from a shallow clone.
RevisionReading history_read(const Repository *repository, const Manifest *manifest,
                             Revision revision, GError **error);
