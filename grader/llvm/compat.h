// The differences between the supported versions of LLVM, 15 to 19. No other file tests the
// version.
#pragma once

#include <glib.h>
#include <llvm-c/Types.h>

// Makes `context` use opaque pointers. Call it before the context has any module.
void llvm_use_opaque_pointers(LLVMContextRef context);

// Returns a copy of `module`, in the same context, in which OpenCL's events, images and samplers
// are pointers. The caller owns the copy. Returns NULL with `error` set if the copy is not valid
// IR.
LLVMModuleRef llvm_clone_with_pointer_events(LLVMModuleRef module, GError **error);

// Makes the debug records of LLVM 19 ordinary calls to llvm.dbg.*, as in earlier versions.
void llvm_use_debug_intrinsics(LLVMModuleRef module);

// The last argument of llvm.coro.end for a coroutine without results: `none`, or NULL in the
// versions whose intrinsic has no such parameter.
LLVMValueRef llvm_get_coro_end_token(LLVMContextRef context);

// The pipeline text for InstCombine, including its inference of the alignment of loads and stores.
const char *llvm_get_instcombine_pipeline(void);
// Lets the optimizer merge the calls of OpenCL's work-item functions across blocks. clang marks
// them as convergent, which prevents that from LLVM 17 on.
void llvm_allow_merging_id_queries(LLVMModuleRef module);
