// Defines the common scalar built-ins that take a few instructions, with the results of PoCL's. A
// kernel that needs no others is spared the library, whose loading takes longer than compiling it.
#pragma once

#include "sanitizer/instrument/pass_state.h"

// Gives the declaration `builtin` a body. Returns false, and does nothing, if it is no such
// built-in.
bool simple_builtin_define(const Pass *pass, LLVMValueRef builtin);
// Makes the declaration `builtin` an internal function, and builds in its empty first block.
void builtin_begin_definition(const Pass *pass, LLVMValueRef builtin);
