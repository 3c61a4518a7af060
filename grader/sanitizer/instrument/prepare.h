// Makes one function of the kernel and its helpers, with scalar variables in registers.
#pragma once

#include "sanitizer/instrument/pass_state.h"

#include <glib.h>
#include <llvm-c/TargetMachine.h>

// Sets `pass->function` and its prologue. Returns false with `error` set if LLVM fails.
bool prepare_kernel(Pass *pass, LLVMTargetMachineRef target, GError **error);
