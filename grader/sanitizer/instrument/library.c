#include "sanitizer/instrument/library.h"
#include "frontend/positions.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/simple_builtins.h"
#include "sanitizer/runtime/kernel_code.h"
#include "util/error.h"
#include "llvm/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>

#define MAX_PARAMETERS 6

static LLVMModuleRef open_library(LLVMContextRef context, GError **error)
{
    LLVMMemoryBufferRef bitcode;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(CLGRADE_BUILTINS, &bitcode, &message)) {
        error_set(error, ERROR_SYSTEM, "cannot read PoCL's built-in functions from '%s': %s",
                  CLGRADE_BUILTINS, message);
        LLVMDisposeMessage(message);
        return NULL;
    }
    LLVMModuleRef library;
    if (LLVMGetBitcodeModuleInContext2(context, bitcode, &library)) {
        error_set(error, ERROR_SYSTEM, "%s is not bitcode that this LLVM can read",
                  CLGRADE_BUILTINS);
        return NULL;
    }
    return library;
}

// PoCL calls most of them _cl_NAME.
static LLVMValueRef find_in_library(LLVMModuleRef library, LLVMValueRef builtin)
{
    g_autofree char *name = ir_get_source_name(builtin);
    g_autofree char *mangled = g_strndup(ir_get_name(builtin), strcspn(ir_get_name(builtin), "."));
    g_autofree char *renamed = g_strdup_printf("_Z%zu_cl_%s", strlen(name) + strlen("_cl_"),
                                               strstr(mangled + strlen("_Z"), name));
    LLVMValueRef found = LLVMGetNamedFunction(library, renamed);
    if (!found)
        found = LLVMGetNamedFunction(library, mangled);
    return found && !LLVMIsDeclaration(found) ? found : NULL;
}

static LLVMValueRef emit_slot(const Pass *pass)
{
    LLVMValueRef slot = LLVMBuildAlloca(pass->builder, LLVMArrayType(pass->i8, MAX_VALUE_SIZE), "");
    LLVMSetAlignment(slot, MAX_VALUE_SIZE);
    return slot;
}

static LLVMValueRef convert_value(const Pass *pass, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    LLVMValueRef slot = emit_slot(pass);
    emit_store(pass, value, slot);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? slot : emit_load(pass, type, slot);
}

static void copy_attributes(LLVMValueRef from, LLVMValueRef call)
{
    for (unsigned index = 0; index <= LLVMCountParams(from); index++) {
        const unsigned count = LLVMGetAttributeCountAtIndex(from, index);
        g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
        LLVMGetAttributesAtIndex(from, index, attributes);
        for (unsigned i = 0; i < count; i++)
            LLVMAddCallSiteAttribute(call, index, attributes[i]);
    }
}

static void define_adapter(const Pass *pass, LLVMValueRef builtin, LLVMValueRef original)
{
    const bool is_second_result = g_str_has_suffix(ir_get_name(builtin), SECOND_RESULT);
    builtin_begin_definition(pass, builtin);

    const unsigned first =
        LLVMGetEnumAttributeAtIndex(original, 1, ir_get_attribute_kind("sret")) != NULL;
    const unsigned count = MIN(LLVMCountParams(original), MAX_PARAMETERS);
    LLVMValueRef arguments[MAX_PARAMETERS + 1] = {};
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(original, i));
        const bool is_result = i < first || i - first >= LLVMCountParams(builtin);
        arguments[i] = is_result ? LLVMBuildPointerCast(pass->builder, emit_slot(pass), type, "")
                                 : convert_value(pass, LLVMGetParam(builtin, i - first), type);
    }
    LLVMValueRef call = emit_named(pass, LLVMGetReturnType(LLVMGlobalGetValueType(original)),
                                   ir_get_name(original), arguments);
    copy_attributes(original, call);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(builtin));
    LLVMBuildRet(pass->builder, is_second_result
                                    ? emit_load(pass, result, arguments[MAX(count, 1) - 1])
                                : first ? emit_load(pass, result, arguments[0])
                                        : convert_value(pass, call, result));
}

static void link_needed(const Pass *pass, LLVMModuleRef library)
{
    // The linker takes a link-once function only if something calls it.
    EACH_FUNCTION (function, library) {
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    }
    EACH_GLOBAL (global, library) {
        if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage)
            LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
    }
    LLVMSetTarget(library, LLVMGetTarget(pass->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(pass->module));
    LLVMLinkModules2(pass->module, library);
    // One processor for all, so that callers and callees agree on where vectors go.
    static const char *const processor[] = {"target-cpu", "target-features", "tune-cpu",
                                            "min-legal-vector-width", "prefer-vector-width"};
    EACH_FUNCTION (function, pass->module) {
        for (size_t i = 0; i < G_N_ELEMENTS(processor); i++)
            LLVMRemoveStringAttributeAtIndex(function, IR_FUNCTION, processor[i],
                                             (unsigned)strlen(processor[i]));
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

bool library_link(Pass *pass, GError **error)
{
    g_autoptr(GPtrArray) builtins = g_ptr_array_new();
    EACH_FUNCTION (function, pass->module) {
        if (g_str_has_prefix(ir_get_name(function), "_Z") && LLVMGetFirstUse(function) &&
            !simple_builtin_define(pass, function))
            g_ptr_array_add(builtins, function);
    }
    if (builtins->len == 0)
        return true;
    LLVMModuleRef library = open_library(pass->context, error);
    if (!library)
        return false;
    for (guint i = 0; i < builtins->len; i++) {
        LLVMValueRef original = find_in_library(library, builtins->pdata[i]);
        if (!original) {
            g_autofree char *name = ir_get_source_name(builtins->pdata[i]);
            unit_add_error(
                pass->compiled->unit,
                instruction_get_position(LLVMGetUser(LLVMGetFirstUse(builtins->pdata[i]))),
                pass->findings, "%s has no '%s' for these arguments",
                pass->compiled->unit->program->language == LANGUAGE_CUDA ? "CUDA" : "OpenCL C 1.2",
                name);
            LLVMDisposeModule(library);
            return false;
        }
        define_adapter(pass, builtins->pdata[i], original);
    }
    link_needed(pass, library);
    return true;
}
