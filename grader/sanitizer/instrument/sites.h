// Creates the Site of each instruction that calls the runtime. `pass->compiled` owns every Site.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"

#include <llvm-c/Types.h>

// A new Site at the current instruction.
Site *site_new(Pass *pass);
// A new Site at the condition of `branch`.
Site *site_add_branch(Pass *pass, LLVMValueRef branch);
// The one shared Site of `instruction`, created on first use.
Site *site_get(Pass *pass, LLVMValueRef instruction);

void site_set_access(Pass *pass, Site *site, LLVMValueRef pointer, AccessKind access_kind,
                     size_t size, unsigned alignment);
// Adds the loads and declarations that `value` is computed from to `site->sources`.
void site_add_sources(Pass *pass, Site *site, LLVMValueRef value);
void site_set_padding(const Pass *pass, Site *site, LLVMTypeRef type);
