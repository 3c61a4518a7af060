#include "sanitizer/instrument/atomic_calls.h"
#include "sanitizer/instrument/accesses.h"
#include "sanitizer/instrument/builtins.h"
#include "sanitizer/instrument/checked_calls.h"
#include "sanitizer/instrument/coroutine.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/polls.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/instrument/sites.h"
#include "sanitizer/runtime/atomics.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

static void find_cas_initial_reads(const Pass *pass, LLVMValueRef swap)
{
    g_autoptr(GPtrArray) copies = flow_compute_slice(pass, LLVMGetOperand(swap, 1), true);
    for (guint i = 0; i < copies->len; i++) {
        LLVMValueRef load = LLVMIsALoadInst(copies->pdata[i]);
        if (load && flow_may_alias(pass, LLVMGetOperand(load, 0), LLVMGetOperand(swap, 0)))
            g_hash_table_add(pass->cas_initial_reads, load);
    }
}

// Whether it stores a value computed from an earlier read of the same word, and ignores the result.
static bool is_unchecked_store(const Pass *pass, LLVMValueRef call)
{
    const AtomicOperation operation = find_atomic(call)->operation;
    if (operation < ATOMIC_XCHG || LLVMGetFirstUse(call))
        return false;
    LLVMValueRef stored = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
    g_autoptr(GPtrArray) slice = flow_compute_slice(pass, stored, false);
    for (guint i = 0; i < slice->len; i++) {
        LLVMValueRef read = slice->pdata[i];
        // Storing the value that an exchange returned is how a lock with a payload is released.
        if (is_atomic_call(read) && find_atomic(read)->operation != ATOMIC_XCHG &&
            flow_is_same_address(LLVMGetOperand(read, 0), LLVMGetOperand(call, 0)) &&
            !(operation == ATOMIC_CMPXCHG && loops_find_innermost(pass, call) &&
              loops_find_innermost(pass, read) &&
              LLVMGetInstructionParent(read) != LLVMGetInstructionParent(call)))
            return true;
    }
    return false;
}

void atomics_analyze(Pass *pass)
{
    unsigned families = 0;
    EACH_INSTRUCTION (call, pass->function) {
        const Atomic *atomic = find_atomic(call);
        if (!atomic)
            continue;
        Site *site = site_get(pass, call);
        site->operation = atomic->operation;
        site->result_used = LLVMGetFirstUse(call) != NULL;
        site->is_signed = is_signed_atomic(call);
        site->has_block_scope = is_block_scoped_atomic(call);
        site_set_access(pass, site, LLVMGetOperand(call, 0),
                        is_unchecked_store(pass, call) ? ACCESS_UNCHECKED_ATOMIC_STORE
                                                       : ACCESS_ATOMIC,
                        ir_get_size(pass->module, LLVMTypeOf(call)),
                        (unsigned)ir_get_size(pass->module, LLVMTypeOf(call)));
        if (atomic->operation == ATOMIC_CMPXCHG && site->result_used &&
            loops_find_innermost(pass, call))
            find_cas_initial_reads(pass, call);
        pass->code->reads_atomics |= site->result_used;
        // A work-item's count of failed swaps carries over to the next group.
        pass->code->is_serial |=
            atomic->operation == ATOMIC_CMPXCHG ||
            (flow_may_be_in_space(pass, LLVMGetOperand(call, 0), SPACE_GLOBAL) &&
             (site->result_used || atomic->operation > ATOMIC_XOR));
        families |= 1U << MAX(atomic->operation, ATOMIC_SUB);
    }
    // Atomics of one commutative kind, such as sums, give the same result in any order.
    pass->code->order_matters =
        pass->code->reads_atomics || families & (families - 1) || families >= 1U << ATOMIC_XCHG;
}

void instrument_atomic(Pass *pass)
{
    LLVMValueRef call = pass->current;
    Site *site = site_get(pass, call);
    const unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef any_uninitialized = emit_number(pass, 0);
    site_add_sources(pass, site, call);
    for (unsigned i = 1; i < count; i++) {
        site_add_sources(pass, site, LLVMGetOperand(call, i));
        LLVMValueRef flag = LLVMBuildSelect(
            pass->builder, shadow_emit_any(pass, shadow_get(pass, LLVMGetOperand(call, i))),
            emit_number(pass, i == count - 1 ? ATOMIC_OPERAND_UNINITIALIZED
                                             : ATOMIC_EXPECTED_UNINITIALIZED),
            emit_number(pass, 0), "");
        any_uninitialized = shadow_emit_or(pass, any_uninitialized, flag);
    }
    // An unchecked compare-and-swap that fails has lost its update, so it remains a write.
    if (site->operation == ATOMIC_CMPXCHG &&
        shadow_word_get_kind(site->shadow_bits) == ACCESS_ATOMIC) {
        Site *read = site_new(pass);
        site_set_access(pass, read, LLVMGetOperand(call, 0), ACCESS_CAS_INITIAL_READ, site->size,
                        site->size);
        site->failure_read = read;
    }
    instrument_address(pass, site, LLVMGetOperand(call, 0));
    if (pass->code->order_matters) {
        LLVMValueRef yields = EMIT_CALL(pass, pass->i64, atomics_should_yield);
        coroutine_suspend(pass, ITEM_READY,
                          LLVMBuildAnd(pass->builder, LLVMBuildIsNotNull(pass->builder, yields, ""),
                                       polls_emit_may_yield(pass), ""));
    }
    LLVMValueRef result = checked_calls_emit_atomic(pass, site, any_uninitialized);
    LLVMValueRef parts[2];
    for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
        parts[i] =
            LLVMBuildTrunc(pass->builder, LLVMBuildExtractValue(pass->builder, result, i, ""),
                           shadow_get_type(pass, LLVMTypeOf(call)), "");
    emit_replace(pass, LLVMBuildBitCast(pass->builder, parts[0], LLVMTypeOf(call), ""));
    shadow_set(pass, parts[1]);
}
