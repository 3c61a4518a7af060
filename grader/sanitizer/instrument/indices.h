// Checks the indices of rows and of arrays in structs, which a region's bounds do not cover.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/site.h"

#include <llvm-c/Types.h>
#include <stdint.h>

// Inlining folds the address of a struct's first member into the struct's address, after which an
// array member looks like a row. Call these before and after inlining to prevent that.
void indices_pin_members(const Pass *pass);
void indices_unpin_members(const Pass *pass);

// Instruments the access to `pointer` that `site` describes, before the current instruction.
void indices_check(Pass *pass, const Site *site, LLVMValueRef pointer);

// Sets `*offset` to the bytes from `base` to `pointer`. Returns false unless that is a constant.
bool indices_get_constant_offset(const Pass *pass, LLVMValueRef pointer, LLVMValueRef base,
                                 uint64_t *offset);

LLVMTypeRef get_pointee_type(LLVMValueRef pointer); // NULL if the IR does not record it
