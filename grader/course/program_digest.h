// Adds the parts of a program assignment to a checksum. Each function fails if a file is
// unreadable.
#pragma once

#include "course/assignment.h"
#include "course/program_spec.h"

#include <glib.h>

typedef enum {
    DIGEST_EXACT, // for a result, which quotes lines
    DIGEST_CODE,  // for a time: ignores comments, white space in code, documents and limits
} DigestMode;

// Covers which files are submitted, the staff files and the build.
bool program_digest_add_build(GChecksum *checksum, const Assignment *assignment, DigestMode mode,
                              GError **error);

// Covers the arguments, data and clock of both sizes of `test`. With DIGEST_EXACT it also covers
// its limits, checks and stored expected outputs.
bool program_digest_add_case(GChecksum *checksum, const Case *test, DigestMode mode,
                             GError **error);

// Adds nothing if the course does not have `variant`.
bool program_digest_add_variant(GChecksum *checksum, const Assignment *assignment,
                                const char *variant, DigestMode mode, GError **error);

// Covers what a submission's runs are compared with: the solution, or in a kit its stored runs.
bool program_digest_add_reference(GChecksum *checksum, const Assignment *assignment,
                                  GError **error);
