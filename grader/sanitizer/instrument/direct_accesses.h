// Instruments the memory accesses of the unchecked build, which need only a bounds check. Each
// compares its address with an AccessWindow, and calls the runtime only if it is outside.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/site.h"

// The accesses of a widened kernel are calls to functions with these prefixes. Their operands are a
// WideOperand each.
#define WIDE_LOAD_PREFIX "clgrade.wide.load."
#define WIDE_STORE_PREFIX "clgrade.wide.store."

typedef enum {
    WIDE_FIRST_POINTER, // of lane 0
    WIDE_IS_CONTIGUOUS, // an i1; if false, the lanes' elements may still be adjacent
    WIDE_ADDRESSES,     // a vector of i64
    WIDE_MASK,          // an integer with a bit for each active lane
    WIDE_VALUE,         // of a store
} WideOperand;

// Sets `KernelCode.needs_group_order`, for any build. Call it before widening.
void direct_accesses_analyze(const Pass *pass);
// Returns false, and does nothing, if `pass->current` needs the usual instrumentation.
bool direct_accesses_instrument(Pass *pass);
