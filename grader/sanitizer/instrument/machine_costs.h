// Estimates the machine instructions that an operation becomes on a GPU, and the units that run
// them.
#pragma once

#include "model/counts.h"
#include "sanitizer/instrument/pass_state.h"

#include <llvm-c/Types.h>

// Adds `issue_slots`, `integers`, `conversions` and `double_steps` to `counts`, which
// compute_cost() returned for `instruction`.
void machine_costs_add(const Pass *pass, LLVMValueRef instruction, Counts *counts);
// Returns the time from the operands of `instruction` to its result, in units of an addition's. It
// excludes the wait for a memory access.
unsigned machine_costs_get_latency(const Pass *pass, LLVMValueRef instruction,
                                   const Counts *counts);
// Whether a GPU's compiler would run several iterations of `loop` at a time.
bool loop_overlaps_iterations(const Pass *pass, const Loop *loop);
