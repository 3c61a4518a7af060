// A work-item that has to wait is an LLVM coroutine: it keeps its live values in a small frame
// and returns, so switching costs one call and needs no stack of its own.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/kernel_code.h"

#include <llvm-c/Types.h>

void coroutine_begin(Pass *pass);
void coroutine_suspend(Pass *pass, WorkItemState state, LLVMValueRef condition);
void coroutine_return(Pass *pass);
