// Emits the loads, stores and atomics of the checked build that go to the runtime. Each uses a
// function of runtime/checked_accesses.h if there is one. Two frequent cases that change no shadow
// get inline code before that call: the read of an input, and an access to local memory in a loop
// that repeats one since the last barrier.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/site.h"

#include <llvm-c/Core.h>

// Selects the reads of inputs that get inline code, unless there are more than `max_count`.
void checked_calls_find_input_reads(const Pass *pass, unsigned max_count);

// These build before `pass->current`, the access at `site`, and only the first replaces it. The
// value of a store must be staged.
void checked_calls_emit_load(Pass *pass, const Site *site);
void checked_calls_emit_store(const Pass *pass, const Site *site, LLVMValueRef any_uninitialized);
// Returns the AtomicResult.
LLVMValueRef checked_calls_emit_atomic(const Pass *pass, const Site *site,
                                       LLVMValueRef any_uninitialized);
