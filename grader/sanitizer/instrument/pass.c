#include "sanitizer/instrument/pass.h"
#include "frontend/positions.h"
#include "model/finding.h"
#include "model/program.h"
#include "model/terms.h"
#include "sanitizer/instrument/accesses.h"
#include "sanitizer/instrument/atomic_calls.h"
#include "sanitizer/instrument/calls.h"
#include "sanitizer/instrument/checked_calls.h"
#include "sanitizer/instrument/collective_calls.h"
#include "sanitizer/instrument/conditional.h"
#include "sanitizer/instrument/conditionals.h"
#include "sanitizer/instrument/coroutine.h"
#include "sanitizer/instrument/direct_accesses.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/guards.h"
#include "sanitizer/instrument/library.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/optimize.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/polls.h"
#include "sanitizer/instrument/prepare.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/instrument/speculation.h"
#include "sanitizer/instrument/tracing.h"
#include "sanitizer/instrument/variables.h"
#include "sanitizer/instrument/widen.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/uninitialized.h"
#include "sanitizer/trace/trace.h"
#include "util/error.h"
#include "llvm/ir.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

// Only passes that are fast and that keep every call to the runtime.
#define OPTIMIZATIONS                                                                              \
    "coro-early,function(mem2reg,sccp,early-cse,simplifycfg,adce),"                                \
    "cgscc(inline,coro-split),coro-cleanup,globaldce,function(sroa,early-cse,simplifycfg)"
// More would take longer to compile than the small launches of a plan repay.
#define MAX_INLINE_READS_IN_PLAN 16

void kernel_code_free(void *data)
{
    KernelCode *code = data;
    g_ptr_array_unref(code->variables);
    g_ptr_array_unref(code->trace_blocks);
    g_free(code->may_write);
    g_free(code);
}

static void instrument_marker(Pass *pass)
{
    if (pass->is_profile)
        return;
    LLVMTypeRef type = LLVMTypeOf(pass->current);
    shadow_set(pass, LLVMConstAllOnes(shadow_get_type(pass, type)));
    emit_replace(pass, LLVMConstNull(type));
}

static void instrument_jump(Pass *pass)
{
    const Conditional *conditional = g_hash_table_lookup(pass->conditionals, pass->current);
    if (conditional)
        speculate_conditional(pass, conditional);
    else if (LLVMIsASwitchInst(pass->current) || LLVMIsConditional(pass->current))
        shadow_check(pass, LLVMGetOperand(pass->current, 0), USE_BRANCH);
}

static void instrument_offset(Pass *pass)
{
    LLVMSetIsInBounds(pass->current, false);
    shadow_propagate(pass);
}

static void instrument_instruction(Pass *pass)
{
    static void (*const rules[])(Pass *pass) = {
        [LLVMLoad] = instrument_load,
        [LLVMStore] = instrument_store,
        [LLVMCall] = instrument_call,
        [LLVMFreeze] = instrument_marker,
        [LLVMBr] = instrument_jump,
        [LLVMSwitch] = instrument_jump,
        [LLVMRet] = coroutine_return,
        [LLVMUnreachable] = coroutine_return,
        [LLVMSDiv] = instrument_division,
        [LLVMUDiv] = instrument_division,
        [LLVMSRem] = instrument_division,
        [LLVMURem] = instrument_division,
        [LLVMFPToSI] = instrument_poison,
        [LLVMFPToUI] = instrument_poison,
        [LLVMExtractElement] = instrument_poison,
        [LLVMInsertElement] = instrument_poison,
        [LLVMGetElementPtr] = instrument_offset,
    };
    const LLVMOpcode opcode = ir_get_opcode(pass->current);
    emit_return_to_current(pass);
    if (pass->is_unchecked && direct_accesses_instrument(pass))
        return;
    if (pass->is_profile && !pass->is_unchecked)
        tracing_instrument(pass);
    (opcode < G_N_ELEMENTS(rules) && rules[opcode] ? rules[opcode] : shadow_propagate)(pass);
    polls_instrument(pass);
}

static void instrument_block(Pass *pass, LLVMBasicBlockRef block, GPtrArray *phis)
{
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        if (LLVMIsAPHINode(at)) {
            pass->current = at;
            emit_return_to_current(pass);
            shadow_begin_phi(pass);
        }
        g_ptr_array_add(LLVMIsAPHINode(at) ? phis : instructions, at);
    }
    pass->current = instructions->pdata[0];
    emit_return_to_current(pass);
    conditionals_enter_block(pass, block);
    loops_enter_block(pass, block, instructions);
    for (guint i = 0; i < instructions->len; i++) {
        pass->current = instructions->pdata[i];
        instrument_instruction(pass);
    }
}

static void instrument_kernel(Pass *pass)
{
    loops_add_counters(pass);
    atomics_analyze(pass);
    if (pass->compiled->unit->program->language == LANGUAGE_CUDA) {
        polls_analyze(pass);
        collectives_analyze(pass);
    }
    if (pass->is_profile) {
        pass->code->order_matters = false; // there is no reverse schedule
        if (!pass->is_unchecked)
            tracing_analyze(pass);
    } else {
        conditionals_analyze(pass);
        checked_calls_find_input_reads(pass, pass->max_inline_reads);
    }
    if (pass->has_collective_call || pass->code->order_matters || pass->code->has_polls)
        coroutine_begin(pass);
    g_autoptr(GPtrArray) phis = g_ptr_array_new();
    for (guint i = 0; i < pass->blocks->len; i++)
        instrument_block(pass, pass->blocks->pdata[i], phis);
    for (guint i = 0; i < phis->len; i++)
        shadow_finish_phi(pass, phis->pdata[i]);
    // Later ones first: a replacement can be an earlier instruction that is replaced in turn.
    for (guint i = pass->replaced->len; i > 0; i -= 2) {
        if (pass->replaced->pdata[i - 1])
            LLVMReplaceAllUsesWith(pass->replaced->pdata[i - 2], pass->replaced->pdata[i - 1]);
        LLVMInstructionEraseFromParent(pass->replaced->pdata[i - 2]);
    }
    variables_replace(pass);
}

// Only clang's own extensions to OpenCL C make such values.
static bool check_types(const Pass *pass)
{
    EACH_INSTRUCTION (instruction, pass->function) {
        LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0)
                                                                    : instruction);
        const LLVMTypeKind kind = LLVMGetTypeKind(type);
        const bool is_dynamic = LLVMIsAAllocaInst(instruction) &&
                                LLVMGetInstructionParent(instruction) != pass->prologue;
        if (kind == LLVMVoidTypeKind ||
            (!is_dynamic && kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
             !LLVMIsAVAArgInst(instruction) && !LLVMIsAAtomicRMWInst(instruction) &&
             ir_get_size(pass->module, type) <= MAX_VALUE_SIZE))
            continue;
        unit_add_error(pass->compiled->unit, instruction_get_position(instruction), pass->findings,
                       terms_expand(pass->compiled->unit->program->language,
                                    "this uses a type that is not part of {language}"));
        return false;
    }
    return true;
}

static bool verify_module(const Pass *pass, GError **error)
{
    char *message;
    const bool valid =
        !LLVMVerifyModule(pass->module, LLVMReturnStatusAction, &message) ||
        error_set(error, ERROR_INTERNAL, "the sanitizer generated invalid IR: %.500s", message);
    LLVMDisposeMessage(message);
    return valid;
}

static bool run_steps(Pass *pass, const unsigned lane_counts[2], LLVMTargetMachineRef target,
                      GError **error)
{
    const GPtrArray *launch_findings =
        g_hash_table_lookup(pass->compiled->unit->launch_findings, pass->kernel->symbol);
    if (launch_findings) {
        findings_add_copies(pass->findings, launch_findings);
        return false;
    }
    if (!prepare_kernel(pass, target, error))
        return false;
    direct_accesses_analyze(pass);
    if (pass->is_unchecked && !widen_kernel(pass, lane_counts, target, error))
        return false;
    loops_order_blocks(pass);
    if (!(pass->is_profile || check_types(pass)) || !variables_collect(pass))
        return false;
    instrument_kernel(pass);
    if (!library_link(pass, error))
        return false;
    LLVMStripModuleDebugInfo(pass->module);
    return verify_module(pass, error) &&
           ir_run_passes(pass->module, OPTIMIZATIONS, target, error) &&
           (!pass->is_unchecked || optimize_direct_accesses(pass, target, error));
}

KernelCode *pass_run(RunState *run, LLVMModuleRef module, const Kernel *kernel,
                     LLVMTargetMachineRef target, GError **error)
{
    KernelCode *code = g_new0(KernelCode, 1);
    code->lane_count = 1;
    code->variables = g_ptr_array_new_with_free_func(region_free);
    code->trace_blocks = g_ptr_array_new_with_free_func(trace_block_free);
    code->may_write = g_new0(bool, kernel->parameters->len + 1);
    LLVMContextRef context = LLVMGetModuleContext(module);
    Pass pass = {
        .compiled = run->compiled,
        .code = code,
        .kernel = kernel,
        .findings = run->findings,
        .is_profile = !run_has_detectors(run),
        .is_unchecked = run->is_unchecked,
        .max_inline_reads = run->gpu ? UINT_MAX : MAX_INLINE_READS_IN_PLAN,
        .context = context,
        .module = module,
        .builder = LLVMCreateBuilderInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
        .void_type = LLVMVoidTypeInContext(context),
        .blocks = g_ptr_array_new(),
        .loops = g_ptr_array_new_with_free_func(loop_free),
        .replaced = g_ptr_array_new(),
        .stored = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .conditionals = g_hash_table_new_full(NULL, NULL, NULL, conditional_free),
        .dependents = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    GHashTable **const tables[] = {
        &pass.parameters,  &pass.variables,          &pass.markers,          &pass.sites,
        &pass.shadows,     &pass.cas_initial_reads,  &pass.input_reads,      &pass.polls,
        &pass.block_ranks, &pass.trace_block_starts, &pass.scoped_variables, &pass.taints};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = g_hash_table_new(NULL, NULL);

    if (!run_steps(&pass, run->lane_counts, target, error))
        g_clear_pointer(&code, kernel_code_free);

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(*tables[i]);
    g_hash_table_unref(pass.dependents);
    g_hash_table_unref(pass.conditionals);
    g_hash_table_unref(pass.stored);
    g_ptr_array_unref(pass.replaced);
    g_ptr_array_unref(pass.loops);
    g_ptr_array_unref(pass.blocks);
    LLVMDisposeBuilder(pass.builder);
    return code;
}
