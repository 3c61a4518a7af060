// Finds a kernel's conditionals (see conditional.h), and instruments the code that depends on them.
#pragma once

#include "sanitizer/instrument/pass_state.h"

#include <glib.h>
#include <llvm-c/Types.h>

void conditionals_analyze(Pass *pass); // before any instruction is instrumented
void conditional_free(void *data);
void conditionals_enter_block(const Pass *pass, LLVMBasicBlockRef block);
// Makes what the current memset or memcpy wrote uninitialized if its flag in `pass->taints` is set.
void conditionals_taint_write(Pass *pass);

typedef struct {
    LLVMValueRef pointer; // NULL if the instruction is not a store, memset or memcpy
    LLVMValueRef size;
} WriteTarget;

WriteTarget get_write_target(const Pass *pass, LLVMValueRef instruction);
