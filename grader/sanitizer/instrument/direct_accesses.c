#include "sanitizer/instrument/direct_accesses.h"
#include "frontend/intrinsic_names.h"
#include "sanitizer/instrument/builtins.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/instrument/sites.h"
#include "sanitizer/runtime/access_window.h"
#include "sanitizer/runtime/direct_memory.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

// Metadata on an atomic in local memory. After widening, the origin of its pointer is unknown.
#define LOCAL_TAG "clgrade.local"

typedef struct {
    LLVMValueRef index;
    LLVMValueRef start;
    LLVMValueRef limit;
    LLVMValueRef bytes;
} WindowFields;

typedef struct {
    LLVMValueRef index;
    LLVMValueRef bytes;     // at the address, if it is inside
    LLVMValueRef is_inside; // an i1
} WindowLookup;

static bool is_integer_update(AtomicOperation operation)
{
    return operation <= ATOMIC_XOR;
}

static unsigned get_tag_kind(const Pass *pass, const char *tag)
{
    return LLVMGetMDKindIDInContext(pass->context, tag, (unsigned)strlen(tag));
}

static void add_tag(const Pass *pass, LLVMValueRef instruction, const char *tag)
{
    LLVMSetMetadata(
        instruction, get_tag_kind(pass, tag),
        LLVMMetadataAsValue(pass->context, LLVMMDNodeInContext2(pass->context, NULL, 0)));
}

static bool has_tag(const Pass *pass, LLVMValueRef instruction, const char *tag)
{
    return LLVMGetMetadata(instruction, get_tag_kind(pass, tag)) != NULL;
}

static bool has_ordered_effect(LLVMValueRef instruction)
{
    if (ir_is_call_to(instruction, INTRINSIC_MALLOC) || ir_is_call_to(instruction, INTRINSIC_FREE))
        return true;
    const Builtin *builtin = find_builtin(instruction);
    return builtin && (builtin->kind == BUILTIN_PRINT || builtin->kind == BUILTIN_FENCE ||
                       builtin->kind == BUILTIN_SCOPED_FENCE);
}

void direct_accesses_analyze(const Pass *pass)
{
    bool needs_order = false;
    bool has_collective_call = false;
    unsigned operations = 0; // of the atomics in global memory
    EACH_INSTRUCTION (instruction, pass->function) {
        needs_order |= has_ordered_effect(instruction);
        has_collective_call |= is_collective_call(instruction);
        const Atomic *atomic = find_atomic(instruction);
        if (atomic && flow_get_space(pass, LLVMGetOperand(instruction, 0)) == SPACE_LOCAL) {
            add_tag(pass, instruction, LOCAL_TAG);
        } else if (atomic) {
            needs_order |= !is_integer_update(atomic->operation) || LLVMGetFirstUse(instruction);
            operations |= 1U << MAX(atomic->operation, ATOMIC_SUB);
        }
    }
    // Threads would contend for every atomic of a kernel that does not combine them in a group.
    pass->code->needs_group_order =
        needs_order || operations & (operations - 1) || (operations && !has_collective_call);
}

// Adds a window, and loads its members.
static WindowFields emit_window(Pass *pass)
{
    if (!pass->windows) {
        LLVMPositionBuilderBefore(pass->builder, LLVMGetFirstInstruction(pass->prologue));
        pass->windows = emit_load(pass, pass->pointer, EMIT_THREAD_FIELD(pass, windows));
        emit_return_to_current(pass);
    }
    const size_t index = pass->code->window_count++;
    LLVMValueRef window =
        emit_offset(pass, pass->windows, emit_number(pass, index * sizeof(AccessWindow)));
    WindowFields fields = {emit_number(pass, index)};
    fields.start =
        emit_load(pass, pass->i64,
                  emit_offset(pass, window, emit_number(pass, offsetof(AccessWindow, start))));
    fields.limit =
        emit_load(pass, pass->i64,
                  emit_offset(pass, window, emit_number(pass, offsetof(AccessWindow, limit))));
    fields.bytes =
        emit_load(pass, pass->pointer,
                  emit_offset(pass, window, emit_number(pass, offsetof(AccessWindow, bytes))));
    return fields;
}

// `last_offset` is the distance to the last element that is accessed, and `misalignment` has the
// bits of `address` that must be zero.
static WindowLookup emit_window_lookup(Pass *pass, LLVMValueRef address, uint64_t last_offset,
                                       uint64_t misalignment)
{
    LLVMBuilderRef builder = pass->builder;
    const WindowFields window = emit_window(pass);
    LLVMValueRef offset = LLVMBuildSub(builder, address, window.start, "");
    LLVMValueRef is_inside = LLVMBuildICmp(builder, LLVMIntULT, offset, window.limit, "");
    if (last_offset > 0) {
        LLVMValueRef last = LLVMBuildAdd(builder, offset, emit_number(pass, last_offset), "");
        is_inside = LLVMBuildAnd(builder, is_inside,
                                 LLVMBuildICmp(builder, LLVMIntULT, last, window.limit, ""), "");
    }
    if (misalignment > 0) {
        LLVMValueRef low_bits = LLVMBuildAnd(builder, address, emit_number(pass, misalignment), "");
        is_inside = LLVMBuildAnd(builder, is_inside, LLVMBuildIsNull(builder, low_bits, ""), "");
    }
    return (WindowLookup){window.index, emit_offset(pass, window.bytes, offset), is_inside};
}

// After emit_if() with `rare_block`, returns `rare` if that block ran and otherwise `usual`.
static LLVMValueRef emit_join(const Pass *pass, LLVMBasicBlockRef rare_block, LLVMValueRef usual,
                              LLVMValueRef rare)
{
    emit_return_to_current(pass);
    LLVMValueRef phi = LLVMBuildPhi(pass->builder, LLVMTypeOf(usual), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){usual, rare},
                    (LLVMBasicBlockRef[]){LLVMGetPreviousBasicBlock(rare_block), rare_block}, 2);
    return phi;
}

// Builds in a new block that runs unless `condition` is true, and returns that block.
static LLVMBasicBlockRef emit_unless(const Pass *pass, LLVMValueRef condition)
{
    emit_if(pass, LLVMBuildNot(pass->builder, condition, ""));
    return LLVMGetInsertBlock(pass->builder);
}

// Returns a pointer into this process, with the alignment of `site`.
static LLVMValueRef emit_host_pointer(Pass *pass, const Site *site, LLVMValueRef pointer)
{
    LLVMValueRef address = LLVMBuildFreeze(pass->builder, emit_word(pass, pointer), "");
    const WindowLookup window = emit_window_lookup(pass, address, 0, site->misalignment);
    LLVMBasicBlockRef rare_block = emit_unless(pass, window.is_inside);
    return emit_join(pass, rare_block, window.bytes,
                     EMIT_CALL(pass, pass->pointer, direct_memory_find, emit_site(pass, site),
                               window.index, address));
}

static bool instrument_scalar_access(Pass *pass)
{
    const bool is_store = LLVMIsAStoreInst(pass->current);
    LLVMValueRef pointer = LLVMGetOperand(pass->current, is_store);
    LLVMValueRef value = is_store ? LLVMGetOperand(pass->current, 0) : pass->current;
    const size_t size = ir_get_store_size(pass->module, LLVMTypeOf(value));
    if (LLVMIsAAllocaInst(flow_get_base(pointer)) || size == 0 || size > MAX_VALUE_SIZE ||
        g_hash_table_contains(pass->polls, pass->current))
        return false;
    Site *site = site_new(pass);
    site_set_access(pass, site, pointer, is_store ? ACCESS_WRITE : ACCESS_READ, size, 1);
    LLVMValueRef bytes = emit_host_pointer(pass, site, pointer);
    if (is_store)
        emit_store(pass, LLVMBuildFreeze(pass->builder, value, ""), bytes);
    emit_replace(pass, is_store ? NULL : emit_load(pass, LLVMTypeOf(value), bytes));
    return true;
}

static LLVMValueRef emit_updated_value(const Pass *pass, const Site *site, LLVMValueRef old,
                                       LLVMValueRef operand)
{
    static LLVMValueRef (*const builders[])(LLVMBuilderRef, LLVMValueRef, LLVMValueRef,
                                            const char *) = {
        [ATOMIC_ADD] = LLVMBuildAdd, [ATOMIC_SUB] = LLVMBuildSub, [ATOMIC_AND] = LLVMBuildAnd,
        [ATOMIC_OR] = LLVMBuildOr,   [ATOMIC_XOR] = LLVMBuildXor,
    };
    if (builders[site->operation])
        return builders[site->operation](pass->builder, old, operand, "");
    LLVMValueRef is_less =
        LLVMBuildICmp(pass->builder, site->is_signed ? LLVMIntSLT : LLVMIntULT, old, operand, "");
    return site->operation == ATOMIC_MIN
               ? LLVMBuildSelect(pass->builder, is_less, old, operand, "")
               : LLVMBuildSelect(pass->builder, is_less, operand, old, "");
}

static LLVMAtomicRMWBinOp get_atomic_opcode(const Site *site)
{
    static const LLVMAtomicRMWBinOp opcodes[] = {
        [ATOMIC_ADD] = LLVMAtomicRMWBinOpAdd,  [ATOMIC_SUB] = LLVMAtomicRMWBinOpSub,
        [ATOMIC_MIN] = LLVMAtomicRMWBinOpUMin, [ATOMIC_MAX] = LLVMAtomicRMWBinOpUMax,
        [ATOMIC_AND] = LLVMAtomicRMWBinOpAnd,  [ATOMIC_OR] = LLVMAtomicRMWBinOpOr,
        [ATOMIC_XOR] = LLVMAtomicRMWBinOpXor,
    };
    if (site->is_signed && (site->operation == ATOMIC_MIN || site->operation == ATOMIC_MAX))
        return site->operation == ATOMIC_MIN ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpMax;
    return opcodes[site->operation];
}

static bool instrument_integer_atomic(Pass *pass)
{
    LLVMValueRef call = pass->current;
    const Site *site = site_get(pass, call);
    if (!is_integer_update(site->operation) || g_hash_table_contains(pass->polls, call))
        return false;
    LLVMValueRef operand = LLVMGetNumArgOperands(call) > 1
                               ? LLVMBuildFreeze(pass->builder, LLVMGetOperand(call, 1), "")
                               : LLVMConstInt(LLVMTypeOf(call), 1, false);
    LLVMValueRef bytes = emit_host_pointer(pass, site, LLVMGetOperand(call, 0));
    if (!has_tag(pass, call, LOCAL_TAG) && !pass->code->needs_group_order) {
        emit_replace(pass, LLVMBuildAtomicRMW(pass->builder, get_atomic_opcode(site), bytes,
                                              operand, LLVMAtomicOrderingMonotonic, false));
        return true;
    }
    LLVMValueRef old = emit_load(pass, LLVMTypeOf(call), bytes);
    emit_store(pass, emit_updated_value(pass, site, old, operand), bytes);
    emit_replace(pass, old);
    return true;
}

static Site *add_wide_site(Pass *pass, LLVMTypeRef type, AccessKind access_kind)
{
    Site *site = site_new(pass);
    site_set_access(pass, site, LLVMGetOperand(pass->current, WIDE_FIRST_POINTER), access_kind,
                    ir_get_store_size(pass->module, ir_get_lane_type(type)), 1);
    return site;
}

// Makes the runtime copy each active lane to or from `ThreadState.lane_values`.
static void emit_lane_copies(const Pass *pass, const char *function, const Site *site,
                             LLVMValueRef window_index)
{
    LLVMValueRef addresses = EMIT_THREAD_FIELD(pass, lane_addresses);
    emit_store(pass, LLVMGetOperand(pass->current, WIDE_ADDRESSES), addresses);
    LLVMValueRef mask = emit_word(pass, LLVMGetOperand(pass->current, WIDE_MASK));
    emit_named(pass, pass->void_type, function,
               (LLVMValueRef[]){pass->thread, emit_site(pass, site), window_index, addresses, mask,
                                EMIT_THREAD_FIELD(pass, lane_values), NULL});
}

// Its `is_inside` also requires the elements to be adjacent.
static WindowLookup emit_vector_lookup(Pass *pass, const Site *site)
{
    LLVMValueRef first = emit_word(pass, LLVMGetOperand(pass->current, WIDE_FIRST_POINTER));
    WindowLookup window =
        emit_window_lookup(pass, LLVMBuildFreeze(pass->builder, first, ""),
                           (uint64_t)(pass->code->lane_count - 1) * site->size, 0);
    window.is_inside = LLVMBuildAnd(pass->builder, window.is_inside,
                                    LLVMGetOperand(pass->current, WIDE_IS_CONTIGUOUS), "");
    return window;
}

static void instrument_wide_store(Pass *pass)
{
    LLVMBuilderRef builder = pass->builder;
    LLVMValueRef value = LLVMGetOperand(pass->current, WIDE_VALUE);
    LLVMValueRef mask = LLVMGetOperand(pass->current, WIDE_MASK);
    const Site *site = add_wide_site(pass, LLVMTypeOf(value), ACCESS_WRITE);
    const WindowLookup window = emit_vector_lookup(pass, site);
    LLVMValueRef is_full =
        LLVMBuildICmp(builder, LLVMIntEQ, mask, LLVMConstAllOnes(LLVMTypeOf(mask)), "");
    LLVMValueRef is_direct = LLVMBuildAnd(builder, window.is_inside, is_full, "");
    emit_store(pass, value,
               LLVMBuildSelect(builder, is_direct, window.bytes,
                               EMIT_THREAD_FIELD(pass, lane_values), ""));
    emit_unless(pass, is_direct);
    emit_lane_copies(pass, RUNTIME_SYMBOL(direct_memory_scatter), site, window.index);
    emit_return_to_current(pass);
    emit_replace(pass, NULL);
}

static void instrument_contiguous_load(Pass *pass, const Site *site)
{
    const WindowLookup window = emit_vector_lookup(pass, site);
    LLVMBasicBlockRef rare_block = emit_unless(pass, window.is_inside);
    emit_lane_copies(pass, RUNTIME_SYMBOL(direct_memory_gather), site, window.index);
    LLVMValueRef bytes =
        emit_join(pass, rare_block, window.bytes, EMIT_THREAD_FIELD(pass, lane_values));
    emit_replace(pass, emit_load(pass, LLVMTypeOf(pass->current), bytes));
}

// Inactive lanes read the window's first element. A lane outside the window sends every lane
// through the runtime, after which they read its buffer.
static void instrument_scattered_load(Pass *pass, const Site *site)
{
    LLVMBuilderRef builder = pass->builder;
    const unsigned lane_count = pass->code->lane_count;
    LLVMValueRef mask = LLVMGetOperand(pass->current, WIDE_MASK);
    const WindowFields window = emit_window(pass);
    LLVMValueRef offsets = LLVMBuildSub(builder, LLVMGetOperand(pass->current, WIDE_ADDRESSES),
                                        emit_broadcast(pass, window.start, lane_count), "");
    offsets = LLVMBuildSelect(
        builder, LLVMBuildBitCast(builder, mask, LLVMVectorType(pass->i1, lane_count), ""),
        LLVMBuildFreeze(builder, offsets, ""), LLVMConstNull(LLVMTypeOf(offsets)), "");
    LLVMValueRef are_outside = LLVMBuildICmp(builder, LLVMIntUGE, offsets,
                                             emit_broadcast(pass, window.limit, lane_count), "");
    LLVMBasicBlockRef rare_block = emit_unless(
        pass,
        LLVMBuildIsNull(builder, LLVMBuildBitCast(builder, are_outside, LLVMTypeOf(mask), ""), ""));
    emit_lane_copies(pass, RUNTIME_SYMBOL(direct_memory_gather), site, window.index);
    LLVMValueRef base =
        emit_join(pass, rare_block, window.bytes, EMIT_THREAD_FIELD(pass, lane_values));
    offsets =
        emit_join(pass, rare_block, offsets, emit_lane_offsets(pass->i64, lane_count, site->size));
    LLVMTypeRef type = LLVMTypeOf(pass->current);
    LLVMValueRef values = LLVMGetPoison(type);
    for (unsigned lane = 0; lane < lane_count; lane++)
        values = emit_with_lane(pass, values, lane,
                                emit_load(pass, ir_get_lane_type(type),
                                          emit_offset(pass, base, emit_lane(pass, offsets, lane))));
    emit_replace(pass, values);
}

static void instrument_wide_load(Pass *pass)
{
    const Site *site = add_wide_site(pass, LLVMTypeOf(pass->current), ACCESS_READ);
    if (LLVMIsNull(LLVMGetOperand(pass->current, WIDE_IS_CONTIGUOUS)))
        instrument_scattered_load(pass, site);
    else
        instrument_contiguous_load(pass, site);
}

bool direct_accesses_instrument(Pass *pass)
{
    LLVMValueRef instruction = pass->current;
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return instrument_scalar_access(pass);
    if (is_atomic_call(instruction))
        return instrument_integer_atomic(pass);
    if (ir_is_call_to(instruction, WIDE_STORE_PREFIX))
        instrument_wide_store(pass);
    else if (ir_is_call_to(instruction, WIDE_LOAD_PREFIX))
        instrument_wide_load(pass);
    else
        return false;
    return true;
}
