// A program's output can depend on a kernel that does not compute it: the host can verify a decoy
// kernel's result, and then print an answer from elsewhere. This compares the kernels' work and
// results with the solution's. A difference proves nothing, so it needs a review.
#pragma once

#include "evaluate/program_checks.h"
#include "model/reference_run.h"
#include "session/audit.h"

#include <glib.h>

// Adds an `unverified` if the run under `audit` is implausible. Returns false only with `error`.
// `without_kernels` is the outcome of its rerun with skipped kernels. `are_echoes_computed` means
// that the kernels are known to compute the results that equal an upload.
bool plausibility_check(const ProgramCase *program_case, const ReferenceRun *reference,
                        const Audit *audit, const CheckOutcome *without_kernels,
                        bool are_echoes_computed, GPtrArray *findings, GError **error);
