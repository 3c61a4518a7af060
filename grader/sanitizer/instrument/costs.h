// Estimates what an instruction costs on a GPU.
#pragma once

#include "model/counts.h"
#include "sanitizer/instrument/pass_state.h"

#include <glib.h>
#include <llvm-c/Types.h>

// The cost of one execution by one warp.
Counts compute_cost(const Pass *pass, LLVMValueRef instruction);
// Whether a GPU's compiler would unroll `loop`.
bool loop_is_unrolled(const Loop *loop);
bool instruction_is_free(LLVMValueRef instruction);
// Whether `value` is computed from a load or an atomic in `loop`, or anywhere if that is NULL.
bool value_depends_on_load(const Pass *pass, LLVMValueRef value, const Loop *loop);
