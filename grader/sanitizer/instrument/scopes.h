// Finds the private variables that a pointer may outlive. Only those stay in memory with a flag
// that records whether their scope has ended, which the runtime tests at each access.
#pragma once

#include "sanitizer/instrument/pass_state.h"

#include <llvm-c/Types.h>

// Before inlining: tags the variables whose address is stored, passed or returned.
void scopes_tag_variables(const Pass *pass);
// After inlining: copies LLVM's lifetime markers to scope markers, which mem2reg cannot remove.
void scopes_add_markers(const Pass *pass);
// After mem2reg: fills `pass->scoped_variables` and removes the markers of all other variables.
// Returns whether mem2reg may now promote more variables.
bool scopes_remove_unneeded_markers(Pass *pass);

bool is_scope_marker(LLVMValueRef instruction);
void instrument_scope_marker(Pass *pass);
