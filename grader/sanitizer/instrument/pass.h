// Instruments one kernel; see pass_state.h.
#pragma once

#include "model/program.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/run_state.h"

#include <glib.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Types.h>

// Rewrites `module`, a copy of the unit's, for the profile if `run->trace` is set. The caller frees
// the result with kernel_code_free(). Returns NULL after adding a finding to `run` or setting
// `error`.
KernelCode *pass_run(RunState *run, LLVMModuleRef module, const Kernel *kernel,
                     LLVMTargetMachineRef target, GError **error);
void kernel_code_free(void *data);
