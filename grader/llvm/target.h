// The LLVM target for code that runs in this process.
#pragma once

#include <llvm-c/TargetMachine.h>

// The caller owns the result. Aborts if this LLVM has no back end for the host.
LLVMTargetMachineRef target_create_for_host(void);
