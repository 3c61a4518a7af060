// Applies all checks of a run to its result: the exit status, the outputs and the checker.
#pragma once

#include "evaluate/checker.h"
#include "evaluate/program_run.h"
#include "session/audit.h"

#include <glib.h>
#include <stdint.h>

// Each mask has the bit `1 << index` for an element of `ProgramRun.checks`.
typedef struct {
    bool has_failed;
    uint64_t failed_outputs;
    uint64_t wrong_values; // the outputs with OUTPUT_WRONG_VALUES
} CheckOutcome;

// One case of one built program. It borrows everything.
typedef struct {
    const ProgramBuild *build;
    ProgramRunOptions options;
    const GPtrArray *reference_outputs; // as in a ReferenceRun; NULL if no check expects one
    Checkers *checkers;
} ProgramCase;

// Adds the first failure to `findings`. Returns false only with `error`, for an internal error.
bool program_case_check(const ProgramCase *program_case, const ProgramResult *result,
                        CheckOutcome *outcome, GPtrArray *findings, GError **error);

// Runs the case again with `interference`, and checks only its results. `activity` is that of the
// first run.
bool program_case_rerun(const ProgramCase *program_case, const DeviceActivity *activity,
                        Interference interference, CheckOutcome *outcome, GError **error);

// Runs the case again to count the work of every group. Returns NULL only with `error`. The caller
// frees the result.
DeviceActivity *program_case_count_work(const ProgramCase *program_case, GError **error);

// Returns what check `index` expects, which is empty for EXPECTED_NONE, or NULL with `error`. The
// caller owns it.
GBytes *program_case_get_expected(const ProgramCase *program_case, guint index, GError **error);
