#include "llvm/compat.h"
#include "util/error.h"
#include "util/string.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>

static_assert(LLVM_VERSION_MAJOR >= 15, "clgrade needs a PoCL that is built with LLVM 15 or later");

void llvm_use_opaque_pointers([[maybe_unused]] LLVMContextRef context)
{
#if LLVM_VERSION_MAJOR < 17 // later versions have no typed pointers
    LLVMContextSetOpaquePointers(context, true);
#endif
}

void llvm_use_debug_intrinsics([[maybe_unused]] LLVMModuleRef module)
{
#if LLVM_VERSION_MAJOR >= 19
    LLVMSetIsNewDbgInfoFormat(module, false);
#endif
}

#define OPAQUE_TYPE_PREFIX "target(\"spirv."

static LLVMModuleRef parse_with_pointer_events(LLVMContextRef context, const char *assembly,
                                               GError **error)
{
    g_autofree char *without_images = string_replace_matches(
        assembly, "\\btarget\\(\"spirv\\.Image\"[^)]*\\)", "ptr addrspace(1)");
    g_autofree char *text =
        string_replace_matches(without_images, "\\btarget\\(\"spirv\\.(Event|Sampler)\"\\)", "ptr");
    // The parser takes ownership of the buffer.
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "unit");
    LLVMModuleRef module;
    char *message;
    if (!LLVMParseIRInContext(context, buffer, &module, &message))
        return module;
    error_set(error, ERROR_INTERNAL, "cannot convert OpenCL's opaque types to pointers: %s",
              message);
    LLVMDisposeMessage(message);
    return NULL;
}

// From LLVM 17, events, images and samplers have target extension types, which have no cast to or
// from an integer. The C API cannot change a value's type, so the types are replaced in the
// module's assembly text. Quotes in string constants and names are escaped there, so only a type
// can match.
LLVMModuleRef llvm_clone_with_pointer_events(LLVMModuleRef module, GError **error)
{
    if (LLVM_VERSION_MAJOR < 17)
        return LLVMCloneModule(module);
    char *assembly = LLVMPrintModuleToString(module);
    LLVMModuleRef copy =
        strstr(assembly, OPAQUE_TYPE_PREFIX)
            ? parse_with_pointer_events(LLVMGetModuleContext(module), assembly, error)
            : LLVMCloneModule(module);
    LLVMDisposeMessage(assembly);
    return copy;
}

LLVMValueRef llvm_get_coro_end_token(LLVMContextRef context)
{
    return LLVM_VERSION_MAJOR >= 18 ? LLVMConstNull(LLVMTokenTypeInContext(context)) : NULL;
}

// From LLVM 18, a plain "instcombine" aborts the process unless one iteration reaches a fixed
// point, and alignment inference is a separate pass. Without that pass the profile would count an
// aligned vector access as several scalar ones.
const char *llvm_get_instcombine_pipeline(void)
{
    return LLVM_VERSION_MAJOR >= 18 ? "instcombine<no-verify-fixpoint>,infer-alignment"
                                    : "instcombine";
}

void llvm_allow_merging_id_queries(LLVMModuleRef module)
{
    if (LLVM_VERSION_MAJOR < 17)
        return;
    const unsigned kind = ir_get_attribute_kind("convergent");
    EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) ||
            !g_regex_match_simple("^_Z\\d+get_(global|local|group|num_groups|work_dim)",
                                  ir_get_name(function), G_REGEX_RAW, 0))
            continue;
        LLVMRemoveEnumAttributeAtIndex(function, IR_FUNCTION, kind);
        EACH_USE (use, function) {
            if (LLVMIsACallInst(LLVMGetUser(use)))
                LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), IR_FUNCTION, kind);
        }
    }
}
