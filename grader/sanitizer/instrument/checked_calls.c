#include "sanitizer/instrument/checked_calls.h"
#include "sanitizer/instrument/builtins.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/runtime/checked_accesses.h"
#include "sanitizer/runtime/checked_window.h"
#include "llvm/ir.h"

#define MAX_ALIAS_QUERIES 2048
// Inline code takes several times as long to compile as a call.
#define MAX_INLINE_LOCAL_WINDOWS 64

#define EMIT_WINDOW_LOAD(pass, window, type, field)                                                \
    emit_load(pass, type,                                                                          \
              emit_offset(pass, window, emit_number(pass, offsetof(CheckedWindow, field))))

// Two paths that join before the current instruction.
typedef struct {
    LLVMBasicBlockRef hit;
    LLVMBasicBlockRef miss; // which calls the runtime
    LLVMValueRef bytes;     // at the address, in `hit`
} InlinePaths;

static bool may_be_written(const Pass *pass, const GPtrArray *targets, LLVMValueRef pointer)
{
    for (guint i = 0; i < targets->len; i++) {
        if (flow_may_alias(pass, targets->pdata[i], pointer))
            return true;
    }
    return false;
}

// The runtime decides whether memory is an input. This only avoids code that would always miss.
void checked_calls_find_input_reads(const Pass *pass, unsigned max_count)
{
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    EACH_INSTRUCTION (at, pass->function) {
        const bool is_load = LLVMIsALoadInst(at);
        if (!is_load && !LLVMIsAStoreInst(at) && !LLVMIsAMemIntrinsic(at) && !is_atomic_call(at))
            continue;
        LLVMValueRef pointer = LLVMGetOperand(at, LLVMIsAStoreInst(at) != NULL);
        if (flow_may_be_in_space(pass, pointer, SPACE_GLOBAL) ||
            flow_may_be_in_space(pass, pointer, SPACE_CONSTANT))
            g_ptr_array_add(is_load ? loads : targets, is_load ? at : pointer);
    }
    if (loads->len > max_count || (size_t)loads->len * MAX(targets->len, 1) > MAX_ALIAS_QUERIES)
        return;
    for (guint i = 0; i < loads->len; i++) {
        if (!may_be_written(pass, targets, LLVMGetOperand(loads->pdata[i], 0)))
            g_hash_table_add(pass->input_reads, loads->pdata[i]);
    }
}

// Returns the function of checked_accesses.h for the load or store `site`, or NULL.
static const char *find_checked_access(const Pass *pass, const Site *site)
{
#define NAME_ACCESSES(size)                                                                        \
    [size] = {RUNTIME_SYMBOL(checked_load_##size), RUNTIME_SYMBOL(checked_store_##size)},
    static const char *const names[MAX_VALUE_SIZE + 1][2] = {EACH_CHECKED_SIZE(NAME_ACCESSES)};
    const AccessKind kind = shadow_word_get_kind(site->shadow_bits);
    if (pass->is_profile || site->space == SPACE_PRIVATE || kind == ACCESS_CAS_INITIAL_READ)
        return NULL;
    return names[site->size][kind == ACCESS_WRITE];
}

static bool is_repeated_local_access(const Pass *pass, const Site *site)
{
    return site->space == SPACE_LOCAL && site->size >= sizeof(uint32_t) &&
           pass->code->checked_window_count < MAX_INLINE_LOCAL_WINDOWS &&
           loops_find_innermost(pass, pass->current);
}

// Whether the bytes at `offset` are initialized, and each of their cells has an access of the same
// kind and epoch.
static LLVMValueRef emit_is_repeat(const Pass *pass, const Site *site, LLVMValueRef window,
                                   LLVMValueRef offset)
{
    LLVMBuilderRef builder = pass->builder;
    LLVMValueRef cells = EMIT_WINDOW_LOAD(pass, window, pass->pointer, cells);
    LLVMValueRef granule = emit_word(pass, EMIT_WINDOW_LOAD(pass, window, pass->i32, granule));
    LLVMValueRef now =
        LLVMBuildOr(builder, emit_load(pass, pass->i64, EMIT_THREAD_FIELD(pass, shadow_bits)),
                    emit_number(pass, shadow_word_get_kind(site->shadow_bits)), "");
    LLVMValueRef differences = emit_number(pass, 0);
    for (uint32_t done = 0; done < site->size; done += sizeof(uint32_t)) {
        LLVMValueRef index = LLVMBuildLShr(
            builder, LLVMBuildAdd(builder, offset, emit_number(pass, done), ""), granule, "");
        LLVMValueRef cell =
            emit_load(pass, pass->i64, LLVMBuildGEP2(builder, pass->i64, cells, &index, 1, ""));
        differences = LLVMBuildOr(builder, differences, LLVMBuildXor(builder, cell, now, ""), "");
    }
    const ShadowWord epoch_and_kind =
        UINT64_MAX << SHADOW_EPOCH_SHIFT | ((1 << SHADOW_SITE_SHIFT) - 1);
    differences = LLVMBuildAnd(builder, differences, emit_number(pass, epoch_and_kind), "");
    LLVMValueRef uninitialized = emit_load(
        pass, LLVMIntTypeInContext(pass->context, 8 * site->size),
        emit_offset(pass, EMIT_WINDOW_LOAD(pass, window, pass->pointer, uninitialized), offset));
    return LLVMBuildAnd(builder, LLVMBuildIsNull(builder, differences, ""),
                        LLVMBuildIsNull(builder, uninitialized, ""), "");
}

// For the next window. The access misses unless all of `zero_bits` are zero. Builds in `miss`.
static InlinePaths emit_inline_paths(const Pass *pass, const Site *site, LLVMValueRef address,
                                     LLVMValueRef zero_bits)
{
    LLVMBuilderRef builder = pass->builder;
    LLVMValueRef window =
        emit_offset(pass, emit_load(pass, pass->pointer, EMIT_THREAD_FIELD(pass, checked_windows)),
                    emit_number(pass, pass->code->checked_window_count * sizeof(CheckedWindow)));
    LLVMValueRef offset =
        LLVMBuildSub(builder, address, EMIT_WINDOW_LOAD(pass, window, pass->i64, start), "");
    LLVMValueRef is_outside = LLVMBuildICmp(
        builder, LLVMIntUGE, offset, EMIT_WINDOW_LOAD(pass, window, pass->i64, inline_limit), "");
    zero_bits = LLVMBuildOr(
        builder, LLVMBuildAnd(builder, address, emit_number(pass, site->misalignment), ""),
        zero_bits, "");
    emit_if(pass, LLVMBuildOr(builder, is_outside, LLVMBuildIsNotNull(builder, zero_bits, ""), ""));

    InlinePaths paths = {.miss = LLVMGetInsertBlock(builder)};
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetPreviousBasicBlock(paths.miss));
    paths.hit = LLVMInsertBasicBlockInContext(pass->context, paths.miss, "");
    LLVMSetSuccessor(branch, 1, paths.hit);
    LLVMPositionBuilderAtEnd(builder, paths.hit);
    if (site->space == SPACE_LOCAL) {
        LLVMValueRef is_new = LLVMBuildNot(builder, emit_is_repeat(pass, site, window, offset), "");
        paths.hit = LLVMInsertBasicBlockInContext(pass->context, paths.miss, "");
        emit_unlikely_branch(pass, is_new, paths.miss, paths.hit);
        LLVMPositionBuilderAtEnd(builder, paths.hit);
    }
    paths.bytes = emit_offset(pass, EMIT_WINDOW_LOAD(pass, window, pass->pointer, bytes), offset);
    LLVMBuildBr(builder, LLVMGetInstructionParent(pass->current));
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(paths.miss));
    return paths;
}

static LLVMValueRef emit_join(const Pass *pass, const InlinePaths *paths, LLVMValueRef hit_value,
                              LLVMValueRef miss_value)
{
    emit_return_to_current(pass);
    LLVMValueRef phi = LLVMBuildPhi(pass->builder, LLVMTypeOf(hit_value), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){hit_value, miss_value},
                    (LLVMBasicBlockRef[]){paths->hit, paths->miss}, 2);
    return phi;
}

static LLVMValueRef add_window(const Pass *pass)
{
    return emit_number(pass, pass->code->checked_window_count++);
}

static LLVMValueRef emit_frozen_address(const Pass *pass, unsigned operand)
{
    return LLVMBuildFreeze(pass->builder, emit_word(pass, LLVMGetOperand(pass->current, operand)),
                           "");
}

void checked_calls_emit_load(Pass *pass, const Site *site)
{
    LLVMTypeRef type = LLVMTypeOf(pass->current);
    LLVMValueRef address = emit_frozen_address(pass, 0);
    const char *checked = find_checked_access(pass, site);
    InlinePaths paths = {};
    if (checked && (g_hash_table_contains(pass->input_reads, pass->current) ||
                    is_repeated_local_access(pass, site)))
        paths = emit_inline_paths(pass, site, address, emit_number(pass, 0));
    LLVMTypeRef pair[] = {pass->pointer, pass->pointer};
    LLVMValueRef view = emit_named(pass, LLVMStructTypeInContext(pass->context, pair, 2, false),
                                   checked ? checked : RUNTIME_SYMBOL(memory_load),
                                   (LLVMValueRef[]){pass->thread, emit_site(pass, site), address,
                                                    checked ? add_window(pass) : NULL, NULL});
    LLVMValueRef bytes = LLVMBuildExtractValue(pass->builder, view, 0, "");
    LLVMValueRef shadow = emit_load(pass, shadow_get_type(pass, type),
                                    LLVMBuildExtractValue(pass->builder, view, 1, ""));
    if (paths.hit) {
        bytes = emit_join(pass, &paths, paths.bytes, bytes);
        shadow = emit_join(pass, &paths, LLVMConstNull(LLVMTypeOf(shadow)), shadow);
    }
    emit_replace(pass, emit_load(pass, type, bytes));
    shadow_set(pass, shadow);
}

void checked_calls_emit_store(const Pass *pass, const Site *site, LLVMValueRef any_uninitialized)
{
    const char *checked = find_checked_access(pass, site);
    emit_named(pass, pass->void_type, checked ? checked : RUNTIME_SYMBOL(memory_store),
               (LLVMValueRef[]){pass->thread, emit_site(pass, site), emit_frozen_address(pass, 1),
                                any_uninitialized, checked ? add_window(pass) : NULL, NULL});
}

// Returns the AtomicResult of an addition in the `hit` path.
static LLVMValueRef emit_inline_add(const Pass *pass, const InlinePaths *paths, LLVMTypeRef type,
                                    LLVMValueRef operand)
{
    LLVMBuilderRef builder = pass->builder;
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(paths->hit));
    LLVMValueRef old = emit_load(pass, pass->i32, paths->bytes);
    emit_store(pass,
               LLVMBuildAdd(builder, old, LLVMBuildTrunc(builder, operand, pass->i32, ""), ""),
               paths->bytes);
    emit_store(pass, LLVMConstNull(pass->i32), EMIT_ITEM_FIELD(pass, failed_swaps));
    return LLVMBuildInsertValue(builder, LLVMConstNull(type), emit_word(pass, old), 0, "");
}

LLVMValueRef checked_calls_emit_atomic(const Pass *pass, const Site *site,
                                       LLVMValueRef any_uninitialized)
{
    LLVMValueRef call = pass->current;
    const unsigned count = LLVMGetNumArgOperands(call);
    LLVMTypeRef pair[] = {pass->i64, pass->i64};
    LLVMTypeRef type = LLVMStructTypeInContext(pass->context, pair, 2, false);
    LLVMValueRef address = emit_frozen_address(pass, 0);
    LLVMValueRef operand =
        count > 1 ? emit_word_bits(pass, LLVMGetOperand(call, count - 1)) : emit_number(pass, 1);
    if (pass->is_profile || site->operation != ATOMIC_ADD || site->size != sizeof(uint32_t))
        return EMIT_CALL(pass, type, atomics_apply, emit_site(pass, site), address, operand,
                         count > 2 ? emit_word_bits(pass, LLVMGetOperand(call, 1))
                                   : emit_number(pass, 0),
                         any_uninitialized);
    InlinePaths paths = {};
    if (is_repeated_local_access(pass, site))
        paths = emit_inline_paths(pass, site, address, any_uninitialized);
    LLVMValueRef result = EMIT_CALL(pass, type, checked_add_4, emit_site(pass, site), address,
                                    operand, any_uninitialized, add_window(pass));
    return paths.hit ? emit_join(pass, &paths, emit_inline_add(pass, &paths, type, operand), result)
                     : result;
}
