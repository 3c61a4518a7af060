// Instruments loads, stores, memcpy and memset.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/site.h"

#include <llvm-c/Types.h>
#include <stdint.h>

typedef struct {
    LLVMValueRef bytes;
    LLVMValueRef uninitialized;
    // Whether the access is out of bounds or misaligned; the pointers are then the variable's
    // start.
    LLVMValueRef is_invalid;
} ViewPointers;

// Locates an access to `pointer`, which derives from `base`, without a call to the runtime. Returns
// false, and builds nothing, unless `base` is a private variable that no pointer can outlive.
bool emit_private_address(const Pass *pass, LLVMValueRef base, LLVMValueRef pointer, size_t size,
                          uint32_t misalignment, ViewPointers *view);

// These instrument `pass->current`.
void instrument_load(Pass *pass);
void instrument_store(Pass *pass);
void instrument_copy(Pass *pass);
void instrument_fill(Pass *pass);
// Checks that `pointer` is initialized, and that its indices are in range.
void instrument_address(Pass *pass, const Site *site, LLVMValueRef pointer);
