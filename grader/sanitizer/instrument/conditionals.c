#include "sanitizer/instrument/conditionals.h"
#include "sanitizer/instrument/builtins.h"
#include "sanitizer/instrument/conditional.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/scopes.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/instrument/sites.h"
#include "sanitizer/instrument/variables.h"
#include "sanitizer/runtime/memory.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

// Bounds the code that speculation adds to one branch.
#define MAX_BLOCKS 64

typedef struct {
    Pass *pass;
    GHashTable *ranks;   // block -> its index in loops_list_nested_blocks() + 1
    GHashTable *effects; // the blocks for which block_has_effect() is true
} Analysis;

typedef struct {
    const Analysis *analysis;
    Conditional *conditional;
    GPtrArray *frontier;      // blocks that are reached and not yet visited
    GHashTable *certain;      // blocks that are reached whatever the other conditions are
    GHashTable *exited_loops; // inner loops that have an exit
} Search;

static void clear_exit(void *data)
{
    g_ptr_array_unref(((Exit *)data)->phis);
}

void conditional_free(void *data)
{
    Conditional *conditional = data;
    g_ptr_array_unref(conditional->blocks);
    g_array_unref(conditional->edges);
    g_array_unref(conditional->exits);
    g_ptr_array_unref(conditional->writes);
    g_ptr_array_unref(conditional->inner_phis);
    g_free(conditional);
}

WriteTarget get_write_target(const Pass *pass, LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return (WriteTarget){LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 2)};
    if (!LLVMIsAStoreInst(instruction))
        return (WriteTarget){};
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    return (WriteTarget){LLVMGetOperand(instruction, 1),
                         emit_number(pass, ir_get_store_size(pass->module, type))};
}

static bool instruction_has_effect(const Pass *pass, LLVMValueRef instruction)
{
    const WriteTarget target = get_write_target(pass, instruction);
    if (target.pointer)
        return !LLVMIsAAllocaInst(flow_get_base(target.pointer)) ||
               !LLVMIsAConstantInt(target.size);
    if (LLVMIsACallInst(instruction))
        return !is_scope_marker(instruction) && !is_pure_call(instruction);
    return LLVMIsATerminatorInst(instruction) && LLVMGetNumSuccessors(instruction) == 0;
}

static bool block_has_effect(const Pass *pass, LLVMBasicBlockRef block)
{
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        if (instruction_has_effect(pass, at))
            return true;
    }
    return false;
}

static guint get_rank(const Analysis *analysis, LLVMBasicBlockRef block)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(analysis->ranks, block));
}

static bool is_outside(const Loop *loop, LLVMBasicBlockRef block)
{
    return loop && !g_hash_table_contains(loop->body, block);
}

// Whether `block` starts the next iteration of the loop around the branch, or follows that loop.
static bool ends_iteration(const Conditional *conditional, LLVMBasicBlockRef block)
{
    return is_outside(conditional->loop, block) ||
           (conditional->loop && conditional->loop->header == block);
}

// Follows the edges out of `block`. Returns false at a cycle that is not a loop with an exit.
static bool follow_edges(Search *search, LLVMBasicBlockRef block, bool is_certain)
{
    Conditional *conditional = search->conditional;
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    const Loop *loop = loops_find_innermost(search->analysis->pass, jump);
    const Loop *inner_loop = loop == conditional->loop ? NULL : loop;
    bool has_back_edge = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(jump, i);
        // clang leaves a scope through a switch whose default cannot be taken.
        if (i == 0 && LLVMIsASwitchInst(jump) &&
            LLVMIsAUnreachableInst(LLVMGetFirstInstruction(next)))
            continue;
        if (inner_loop && next == inner_loop->header) {
            has_back_edge = true;
            continue;
        }
        if (!ends_iteration(conditional, next) &&
            get_rank(search->analysis, next) <= get_rank(search->analysis, block))
            return false;
        const Edge edge = {block, next, i, is_outside(inner_loop, next)};
        g_array_append_val(conditional->edges, edge);
        if (edge.leaves_inner_loop)
            g_hash_table_add(search->exited_loops, (void *)inner_loop);
        if (is_certain)
            g_hash_table_add(search->certain, next);
        if (!g_ptr_array_find(search->frontier, next, NULL))
            g_ptr_array_add(search->frontier, next);
    }
    return !has_back_edge || g_hash_table_contains(search->exited_loops, inner_loop);
}

// Removes the earliest block that is no exit from the frontier. Returns NULL if there is none.
static LLVMBasicBlockRef take_next_block(const Search *search)
{
    LLVMBasicBlockRef earliest = NULL;
    for (guint i = 0; i < search->frontier->len; i++) {
        LLVMBasicBlockRef block = search->frontier->pdata[i];
        if (!g_hash_table_contains(search->analysis->effects, block) &&
            !ends_iteration(search->conditional, block) &&
            (!earliest || get_rank(search->analysis, block) < get_rank(search->analysis, earliest)))
            earliest = block;
    }
    g_ptr_array_remove(search->frontier, earliest);
    return earliest;
}

// Whether every path has come to one block, apart from paths that ended at an earlier exit.
static bool paths_have_joined(const Search *search, LLVMBasicBlockRef next)
{
    for (guint i = 0; i < search->frontier->len; i++) {
        LLVMBasicBlockRef block = search->frontier->pdata[i];
        if (ends_iteration(search->conditional, block)
                ? !is_outside(search->conditional->loop, block)
                : get_rank(search->analysis, block) > get_rank(search->analysis, next))
            return false;
    }
    return true;
}

// Leaves the exits in the frontier. Returns false if the branch needs an initialized condition.
static bool find_blocks(Search *search, LLVMBasicBlockRef start)
{
    Conditional *conditional = search->conditional;
    if (!follow_edges(search, start, true))
        return false;
    for (guint i = 0; i < search->frontier->len; i++) {
        if (is_outside(conditional->loop, search->frontier->pdata[i]))
            return false; // a loop's bound
    }
    for (LLVMBasicBlockRef block; (block = take_next_block(search));) {
        if (paths_have_joined(search, block)) {
            g_ptr_array_add(search->frontier, block);
            break;
        }
        g_ptr_array_add(conditional->blocks, block);
        const bool is_certain = g_hash_table_contains(search->certain, block) &&
                                LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) == 1;
        if (conditional->blocks->len > MAX_BLOCKS || !follow_edges(search, block, is_certain))
            return false;
    }
    unsigned certain_exit_count = 0;
    for (guint i = 0; i < search->frontier->len; i++) {
        LLVMBasicBlockRef block = search->frontier->pdata[i];
        certain_exit_count += g_hash_table_contains(search->certain, block) != 0;
    }
    return certain_exit_count < 2;
}

static void add_exit(Conditional *conditional, LLVMBasicBlockRef block)
{
    const Exit exit = {block, g_ptr_array_new()};
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); LLVMIsAPHINode(at);
         at = LLVMGetNextInstruction(at))
        g_ptr_array_add(exit.phis, at);
    g_array_append_val(conditional->exits, exit);
}

static void find_assignments(const Pass *pass, Conditional *conditional)
{
    for (guint i = 0; i < conditional->blocks->len; i++) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(conditional->blocks->pdata[i]); at;
             at = LLVMGetNextInstruction(at)) {
            if (get_write_target(pass, at).pointer)
                g_ptr_array_add(conditional->writes, at);
            else if (LLVMIsAPHINode(at))
                g_ptr_array_add(conditional->inner_phis, at);
        }
    }
}

// Returns NULL if an uninitialized condition at `branch` is always an error.
static Conditional *find_conditional(const Analysis *analysis, LLVMValueRef branch)
{
    Conditional *conditional = g_new(Conditional, 1);
    *conditional = (Conditional){
        .condition = LLVMGetOperand(branch, 0),
        .loop = loops_find_innermost(analysis->pass, branch),
        .blocks = g_ptr_array_new(),
        .edges = g_array_new(FALSE, FALSE, sizeof(Edge)),
        .exits = g_array_new(FALSE, FALSE, sizeof(Exit)),
        .writes = g_ptr_array_new(),
        .inner_phis = g_ptr_array_new(),
    };
    g_array_set_clear_func(conditional->exits, clear_exit);
    g_autoptr(GPtrArray) frontier = g_ptr_array_new();
    g_autoptr(GHashTable) certain = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) exited_loops = g_hash_table_new(NULL, NULL);
    Search search = {analysis, conditional, frontier, certain, exited_loops};
    if (!find_blocks(&search, LLVMGetInstructionParent(branch))) {
        conditional_free(conditional);
        return NULL;
    }
    for (guint i = 0; i < frontier->len; i++)
        add_exit(conditional, frontier->pdata[i]);
    find_assignments(analysis->pass, conditional);
    return conditional;
}

static void add_dependent(const Pass *pass, void *dependent, Conditional *conditional)
{
    if (!g_hash_table_contains(pass->dependents, dependent))
        g_hash_table_insert(pass->dependents, dependent, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(pass->dependents, dependent), conditional);
}

static void add_taint(const Pass *pass, LLVMValueRef instruction, LLVMTypeRef type)
{
    if (g_hash_table_contains(pass->taints, instruction))
        return;
    LLVMPositionBuilderBefore(pass->builder, LLVMGetFirstInstruction(pass->prologue));
    LLVMValueRef taint = LLVMBuildAlloca(pass->builder, type, "");
    emit_store(pass, LLVMConstNull(type), taint);
    g_hash_table_insert(pass->taints, instruction, taint);
}

static void add_dependent_phis(const Pass *pass, const GPtrArray *phis, Conditional *conditional)
{
    for (guint i = 0; i < phis->len; i++) {
        LLVMValueRef phi = phis->pdata[i];
        add_dependent(pass, phi, conditional);
        add_taint(pass, phi, shadow_get_type(pass, LLVMTypeOf(phi)));
    }
}

static void add_conditional(Pass *pass, LLVMValueRef branch, Conditional *conditional)
{
    conditional->site = site_add_branch(pass, branch);
    g_hash_table_insert(pass->conditionals, branch, conditional);
    for (guint i = 0; i < conditional->exits->len; i++) {
        const Exit *exit = &g_array_index(conditional->exits, Exit, i);
        add_dependent(pass, exit->block, conditional);
        add_dependent_phis(pass, exit->phis, conditional);
    }
    add_dependent_phis(pass, conditional->inner_phis, conditional);
    for (guint i = 0; i < conditional->writes->len; i++) {
        LLVMValueRef write = conditional->writes->pdata[i];
        add_taint(pass, write, pass->i1);
        variables_record_store(pass, get_write_target(pass, write).pointer, conditional->condition);
    }
}

// Adds the conditionals of the `branches` whose conditions can be uninitialized, and sets those
// entries to NULL. Returns whether it added any, which can make more conditions uninitialized.
static bool add_conditionals(const Analysis *analysis, GPtrArray *branches)
{
    bool any_added = false;
    for (guint i = 0; i < branches->len; i++) {
        LLVMValueRef branch = branches->pdata[i];
        if (!branch || !shadow_may_be_nonzero(analysis->pass, LLVMGetOperand(branch, 0)))
            continue;
        branches->pdata[i] = NULL;
        Conditional *conditional = find_conditional(analysis, branch);
        if (conditional)
            add_conditional(analysis->pass, branch, conditional);
        any_added |= conditional != NULL;
    }
    return any_added;
}

void conditionals_analyze(Pass *pass)
{
    g_autoptr(GPtrArray) order = loops_list_nested_blocks(pass);
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) effects = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    for (guint i = 0; i < order->len; i++) {
        LLVMBasicBlockRef block = order->pdata[i];
        g_hash_table_insert(ranks, block, GUINT_TO_POINTER(i + 1));
        if (block_has_effect(pass, block))
            g_hash_table_add(effects, block);
        if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) > 1)
            g_ptr_array_add(branches, LLVMGetBasicBlockTerminator(block));
    }
    while (add_conditionals(&(Analysis){pass, ranks, effects}, branches))
        continue;
}

static void clear_taint(const Pass *pass, LLVMValueRef instruction)
{
    LLVMValueRef taint = g_hash_table_lookup(pass->taints, instruction);
    if (taint)
        emit_store(pass, LLVMConstNull(LLVMGetAllocatedType(taint)), taint);
}

void conditionals_enter_block(const Pass *pass, LLVMBasicBlockRef block)
{
    const GPtrArray *conditionals = g_hash_table_lookup(pass->dependents, block);
    if (!conditionals)
        return;
    for (guint i = 0; i < conditionals->len; i++) {
        const Conditional *conditional = conditionals->pdata[i];
        for (guint j = 0; j < conditional->writes->len; j++)
            clear_taint(pass, conditional->writes->pdata[j]);
        for (guint j = 0; j < conditional->inner_phis->len; j++)
            clear_taint(pass, conditional->inner_phis->pdata[j]);
    }
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); LLVMIsAPHINode(at);
         at = LLVMGetNextInstruction(at))
        clear_taint(pass, at);
}

void conditionals_taint_write(Pass *pass)
{
    LLVMValueRef taint = g_hash_table_lookup(pass->taints, pass->current);
    if (!taint)
        return;
    const WriteTarget target = get_write_target(pass, pass->current);
    emit_if(pass, emit_load(pass, pass->i1, taint));
    EMIT_CALL(pass, pass->i64, memory_mark_uninitialized, emit_word(pass, target.pointer),
              emit_word(pass, target.size));
    emit_return_to_current(pass);
}
