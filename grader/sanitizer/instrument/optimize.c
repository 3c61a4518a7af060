#include "sanitizer/instrument/optimize.h"
#include "model/program.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/pass_state.h"
#include "util/string.h"
#include "llvm/compat.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/Support.h>

// Unrolling is what lets a private array move into registers.
#define UNROLL "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound;full-unroll-max=64>"
#define SIMPLIFY "sroa,early-cse<memssa>,instcombine,simplifycfg"
#define PASSES                                                                                     \
    "function(" SIMPLIFY ",loop-mssa(loop-rotate,licm),instcombine," UNROLL "," SIMPLIFY           \
    "," UNROLL "," SIMPLIFY                                                                        \
    ",gvn,loop-mssa(licm),dse,instcombine,adce,simplifycfg,loop-simplify),globaldce"

// Later steps refer to the prologue's loads, and no pass removes a volatile one.
static GPtrArray *pin_prologue(const Pass *pass)
{
    GPtrArray *loads = g_ptr_array_new();
    for (LLVMValueRef at = LLVMGetFirstInstruction(pass->prologue); at;
         at = LLVMGetNextInstruction(at)) {
        if (LLVMIsALoadInst(at)) {
            LLVMSetVolatile(at, true);
            g_ptr_array_add(loads, at);
        }
    }
    return loads;
}

// CUDA's vector types are structs, whose accesses SROA splits. A GPU's compiler merges those that
// are aligned again. Without a target, the pass merges only aligned accesses of up to 16 bytes.
static bool merge_member_accesses(const Pass *pass, GError **error)
{
    return pass->is_unchecked || pass->compiled->unit->program->language != LANGUAGE_CUDA ||
           ir_run_passes(pass->module, "function(load-store-vectorizer,dce)", NULL, error);
}

bool optimize_for_profile(Pass *pass, LLVMTargetMachineRef target, GError **error)
{
    static bool is_configured;
    if (!is_configured) {
        static const char *const options[] = {"clgrade", "-unroll-threshold=2000"};
        LLVMParseCommandLineOptions(G_N_ELEMENTS(options), options, NULL);
        is_configured = true;
    }
    llvm_allow_merging_id_queries(pass->module);
    g_autoptr(GPtrArray) setup = pin_prologue(pass);
    g_autofree char *passes =
        string_replace_matches(PASSES, "instcombine", llvm_get_instcombine_pipeline());
    if (!ir_run_passes(pass->module, passes, target, error) || !merge_member_accesses(pass, error))
        return false;
    // The passes merge the kernel's first block into the prologue.
    pass->prologue = LLVMGetEntryBasicBlock(pass->function);
    pass->current = LLVMGetNextInstruction(setup->pdata[setup->len - 1]);
    emit_split(pass);
    LLVMBuildBr(pass->builder, pass->prologue);
    pass->prologue = LLVMGetEntryBasicBlock(pass->function);
    for (guint i = 0; i < setup->len; i++)
        LLVMSetVolatile(setup->pdata[i], false);
    return true;
}

bool optimize_direct_accesses(const Pass *pass, LLVMTargetMachineRef target, GError **error)
{
    g_autofree char *passes = string_replace_matches(
        "function(instcombine,jump-threading,correlated-propagation,simplifycfg,early-cse<memssa>,"
        "loop-mssa(licm),instcombine,adce,simplifycfg,sink)",
        "instcombine", llvm_get_instcombine_pipeline());
    return ir_run_passes(pass->module, passes, target, error);
}
