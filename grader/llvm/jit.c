#include "llvm/jit.h"
#include "llvm/compat.h"
#include "llvm/ir.h"
#include "llvm/target.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>

struct Jit {
    LLVMTargetMachineRef target;
    LLVMOrcLLJITRef engine;
    unsigned module_count;
};

struct JitLibrary {
    Jit *jit;
    LLVMOrcThreadSafeContextRef context;
    LLVMOrcResourceTrackerRef tracker;
    unsigned last_module_number;
};

Jit *jit_new(GError **error)
{
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
        builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(target_create_for_host()));
    LLVMOrcLLJITRef engine;
    LLVMOrcDefinitionGeneratorRef c_library;
    if (!ir_succeeded(LLVMOrcCreateLLJIT(&engine, builder), error) ||
        !ir_succeeded(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(
                          &c_library, LLVMOrcLLJITGetGlobalPrefix(engine), NULL, NULL),
                      error))
        return NULL;
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(engine), c_library);
    Jit *jit = g_new(Jit, 1);
    *jit = (Jit){.target = target_create_for_host(), .engine = engine};
    return jit;
}

void jit_free(Jit *jit)
{
    ir_succeeded(LLVMOrcDisposeLLJIT(jit->engine), NULL);
    LLVMDisposeTargetMachine(jit->target);
    g_free(jit);
}

bool jit_define_function(Jit *jit, const char *name, void (*function)(void), GError **error)
{
    const LLVMJITSymbolFlags flags = {.GenericFlags = LLVMJITSymbolGenericFlagsExported |
                                                      LLVMJITSymbolGenericFlagsCallable};
    LLVMOrcCSymbolMapPair pair = {LLVMOrcLLJITMangleAndIntern(jit->engine, name),
                                  {(uintptr_t)function, flags}};
    return ir_succeeded(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit->engine),
                                              LLVMOrcAbsoluteSymbols(&pair, 1)),
                        error);
}

JitLibrary *jit_library_new(Jit *jit)
{
    JitLibrary *library = g_new(JitLibrary, 1);
    *library = (JitLibrary){
        .jit = jit,
        .context = LLVMOrcCreateNewThreadSafeContext(),
        .tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit->engine)),
    };
    llvm_use_opaque_pointers(jit_library_get_context(library));
    return library;
}

void jit_library_free(JitLibrary *library)
{
    ir_succeeded(LLVMOrcResourceTrackerRemove(library->tracker), NULL);
    LLVMOrcReleaseResourceTracker(library->tracker);
    LLVMOrcDisposeThreadSafeContext(library->context);
    g_free(library);
}

LLVMContextRef jit_library_get_context(const JitLibrary *library)
{
    return LLVMOrcThreadSafeContextGetContext(library->context);
}

LLVMTargetMachineRef jit_library_get_target(const JitLibrary *library)
{
    return library->jit->target;
}

// All modules are in one namespace in the engine, so each one's symbols get its number.
static char *make_unique_name(const JitLibrary *library, const char *symbol)
{
    return g_strdup_printf("%s.%u", symbol, library->last_module_number);
}

static void rename_symbol(const JitLibrary *library, LLVMValueRef symbol)
{
    if (LLVMIsDeclaration(symbol))
        return;
    g_autofree char *name = make_unique_name(library, ir_get_name(symbol));
    LLVMSetValueName2(symbol, name, strlen(name));
}

// A jump table has 32-bit offsets to the code. LLVM maps the two separately, so the device's memory
// can lie between them.
static void disable_jump_tables(const JitLibrary *library, LLVMValueRef function)
{
    static const char key[] = "no-jump-tables";
    static const char value[] = "true";
    LLVMAddAttributeAtIndex(function, IR_FUNCTION,
                            LLVMCreateStringAttribute(jit_library_get_context(library), key,
                                                      sizeof key - 1, value, sizeof value - 1));
}

bool jit_library_add_module(JitLibrary *library, LLVMModuleRef module, GError **error)
{
    library->last_module_number = library->jit->module_count++;
    EACH_FUNCTION (function, module) {
        rename_symbol(library, function);
        disable_jump_tables(library, function);
    }
    EACH_GLOBAL (global, module)
        rename_symbol(library, global);
    return ir_succeeded(LLVMOrcLLJITAddLLVMIRModuleWithRT(
                            library->jit->engine, library->tracker,
                            LLVMOrcCreateNewThreadSafeModule(module, library->context)),
                        error);
}

bool jit_library_look_up(const JitLibrary *library, const char *symbol, void *pointer,
                         GError **error)
{
    g_autofree char *name = make_unique_name(library, symbol);
    LLVMOrcExecutorAddress address = 0;
    const bool found =
        ir_succeeded(LLVMOrcLLJITLookup(library->jit->engine, &address, name), error);
    memcpy(pointer, &address, sizeof address);
    return found;
}
