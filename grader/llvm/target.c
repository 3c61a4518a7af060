#include "llvm/target.h"

#include <glib.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

LLVMTargetMachineRef target_create_for_host(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    char *triple = LLVMGetDefaultTargetTriple();
    char *processor = LLVMGetHostCPUName();
    char *features = LLVMGetHostCPUFeatures();
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, NULL))
        g_error("this LLVM cannot compile for %s", triple);
    LLVMTargetMachineRef target_machine =
        LLVMCreateTargetMachine(target, triple, processor, features, LLVMCodeGenLevelLess,
                                LLVMRelocPIC, LLVMCodeModelJITDefault);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(processor);
    LLVMDisposeMessage(triple);
    return target_machine;
}
