// One team's work and deadline, and the findings that the readers of that work have in common.
#pragma once

#include "course/policy.h"
#include "model/finding.h"
#include "model/roster.h"
#include "submission/read_result.h"

#include <glib.h>

// Every member is borrowed.
typedef struct {
    const Policy *policy;
    const Student *student; // any member of the team
    const char *path;       // NULL in a collection
    GDateTime *deadline;    // with the team's extension; may be NULL
    const char *scratch;    // a path that the reader may create and remove
} TeamWork;

bool submission_has_error(const Submission *submission, FindingKind kind);
// Adds a `late` error, which a `late_days` or `score` override resolves.
void findings_add_late_review(GPtrArray *findings, const char *message);
