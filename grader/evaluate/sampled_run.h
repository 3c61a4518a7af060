// Runs a plan that is too large to sanitize in full. Every function here works on the student's
// current plan, adds the kernel's errors to `findings`, and sets `error` if it fails.
#pragma once

#include "evaluate/state.h"
#include "executor/command.h"
#include "model/plan.h"

#include <glib.h>

// Sanitizes a sample of one launch's groups, without modifying the buffers in the shared memory.
// Stores the first printf output in `case_result`.
bool sampled_run_sanitize(Evaluation *evaluation, CaseResult *case_result, unsigned launch_index,
                          GPtrArray *findings, GError **error);

// Fills the buffers, runs every launch on the device and compares the outputs. Launches after the
// first are sanitized on a sample beforehand, from the buffers that the device wrote.
ExecutorOutcome sampled_run_all_launches(Evaluation *evaluation, CaseResult *case_result,
                                         GPtrArray *findings, GError **error);

// Whether every output starts undefined, so that the elements that a sample wrote are identifiable,
// and has no tolerance on the whole.
bool sampled_run_can_compare(const Plan *plan);

// Runs all launches but the last on the device, then some groups of the last, and compares the
// outputs that were written. Sets `*is_conclusive` if those are wrong, or are correct and make up
// the groups' fraction of the output.
ExecutorOutcome sampled_run_compare(Evaluation *evaluation, CaseResult *case_result,
                                    bool *is_conclusive, GPtrArray *findings, GError **error);
