// The sanitizer executor: the trusted client of a worker that compiles a submission and runs plans
// under the detectors. An error in the kernel is a finding; a GError is always an internal error.
#pragma once

#include "executor/command.h"
#include "executor/executor.h"
#include "model/counts.h"
#include "model/finding.h"
#include "model/gpu.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"
#include "sandbox/shared_memory.h"

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

typedef struct Sanitizer Sanitizer;

// Which groups run. EXTENT_CHECKED is for sanitizer_run_last_launch().
typedef enum { EXTENT_FULL, EXTENT_SPREAD, EXTENT_ENDS, EXTENT_CHECKED } Extent;

typedef struct {
    const Gpu *gpu;
    Extent extent; // only a run of all groups modifies the shared memory
    // The plan whose buffers are in the shared memory. A sample of a larger plan repeats them.
    const Plan *stored;
    double l2_fraction;          // under 1 for a run that represents a larger one
    bool tests_local_dependence; // tests whether the outputs depend on local memory
} ProfileOptions;

extern const ExecutorOps sanitizer_executor_ops;

// `executor` is a sanitizer executor or NULL. Borrowed.
Sanitizer *sanitizer_from_executor(Executor *executor);

// Starts a sanitizer outside a session, or returns NULL. `shared_memory` must outlive it.
Sanitizer *sanitizer_start(const SharedMemory *shared_memory, GError **error);
void sanitizer_free(Sanitizer *sanitizer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sanitizer, sanitizer_free)
// Makes later runs continue past errors of `kinds`, and add those to `tolerated_findings` instead
// of their own findings. A profile omits them. `tolerated_findings` must outlive `sanitizer`.
void sanitizer_tolerate_errors(Sanitizer *sanitizer, FindingKindSet kinds,
                               GPtrArray *tolerated_findings);
// Sets `*program`, which the caller owns, or sets it to NULL and adds to `findings`.
bool sanitizer_compile(Sanitizer *sanitizer, const Sources *sources, Program **program,
                       GPtrArray *findings, GError **error);
// Runs `plan` on the shared memory, replaces `*outcome`, and adds to `findings`.
bool sanitizer_run(Sanitizer *sanitizer, const Plan *plan, const SanitizeOptions *options,
                   SanitizeOutcome *outcome, GPtrArray *findings, GError **error);

// Returns a new profile, which has every launch of `plan` if it is finished. Detects only invalid
// accesses and divisions.
Profile *sanitizer_profile(Sanitizer *sanitizer, const Plan *plan, const ProfileOptions *options,
                           GPtrArray *findings, GError **error);
// Runs a seeded sample of the last launch's groups on the shared memory, optimized as for a
// profile, and returns a new array of their indices as uint64_t. The array is empty if the values
// that they wrote need not be final: the groups use global atomics, have an error or did not
// finish.
GArray *sanitizer_run_last_launch(Sanitizer *sanitizer, const Plan *plan, const Gpu *gpu,
                                  uint32_t seed, GError **error);
// Returns a new array of the launched kernels' lines that no run has reached, as objects with a
// "file" and a "line".
json_t *sanitizer_get_uncovered_lines(const Sanitizer *sanitizer);
