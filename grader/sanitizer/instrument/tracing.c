#include "sanitizer/instrument/tracing.h"
#include "frontend/positions.h"
#include "model/counts.h"
#include "model/program.h"
#include "profile/requests.h"
#include "sanitizer/instrument/builtins.h"
#include "sanitizer/instrument/costs.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/image_functions.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/machine_costs.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/registers.h"
#include "sanitizer/instrument/sites.h"
#include "sanitizer/trace/trace.h"
#include "sanitizer/trace/trace_state.h"
#include "util/arithmetic.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

#define MAX_PROBED_BYTES (64 * KIB)

typedef struct {
    Pass *pass;
    TraceBlock *trace_block; // NULL between two blocks
    GHashTable *depths;      // instruction -> operations before its result, within the TraceBlock
    GHashTable *latencies;   // the same, with each weighted by its latency
    unsigned line;           // the last that an instruction had
} BlockSplitter;

// Whether the only use of `value` is in the next iteration of `loop`.
static bool is_only_carried(const Loop *loop, LLVMValueRef value, unsigned depth)
{
    EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        const bool is_carried =
            LLVMIsAPHINode(user) && LLVMGetInstructionParent(user) == loop->header;
        if (!is_carried && loop_contains(loop, user) &&
            (depth == 0 || !instruction_is_free(user) || !is_only_carried(loop, user, depth - 1)))
            return false;
    }
    return true;
}

static bool is_prefetch(const Pass *pass, const Loop *loop, LLVMValueRef access)
{
    return loop && LLVMIsALoadInst(access) &&
           is_only_carried(loop, access, FLOW_MAX_ADDRESS_DEPTH) &&
           !loop_overlaps_iterations(pass, loop);
}

// Local memory has no atomic addition of floats, and only the compare-and-swap of 64 bits. A swap
// that expects a constant claims a slot or a lock, and its attempts are already in the log.
static bool is_retried_update(const Loop *loop, LLVMValueRef call, Space space, size_t size)
{
    const AtomicOperation operation = find_atomic(call)->operation;
    if (operation == ATOMIC_CMPXCHG)
        return loop && LLVMGetFirstUse(call) && !LLVMIsAConstant(LLVMGetOperand(call, 1));
    return space == SPACE_LOCAL && (operation == ATOMIC_FLOAT_ADD || size > sizeof(uint32_t));
}

static void add_probe(const BlockSplitter *splitter, unsigned operand, RequestKind kind,
                      size_t size, unsigned alignment)
{
    Pass *pass = splitter->pass;
    LLVMValueRef pointer = LLVMGetOperand(pass->current, operand);
    // A struct that is passed by value sits in constant memory, where reading it is free.
    if (flow_get_space(pass, pointer) == SPACE_PRIVATE &&
        g_hash_table_contains(pass->parameters, flow_get_base(pointer)))
        return;
    const Loop *loop = loops_find_innermost(pass, pass->current);
    const bool is_atomic = kind == REQUEST_ATOMIC;
    const Probe probe = {
        .instruction = pass->current,
        .operand = operand,
        .line = splitter->line,
        .space = flow_get_space(pass, pointer),
        .kind = kind,
        .size = (unsigned)MIN(size, MAX_PROBED_BYTES),
        .alignment = MAX(alignment, 1),
        .follows_load = value_depends_on_load(pass, pointer, loop),
        .is_prefetch = is_prefetch(pass, loop, pass->current),
        .is_volatile = (LLVMIsALoadInst(pass->current) || LLVMIsAStoreInst(pass->current)) &&
                       LLVMGetVolatile(pass->current),
        .is_poll = g_hash_table_contains(pass->polls, pass->current),
        .is_update = is_atomic &&
                     is_retried_update(loop, pass->current, flow_get_space(pass, pointer), size),
        .can_merge = is_atomic && find_atomic(pass->current)->operation < ATOMIC_FLOAT_ADD,
        .is_increment = is_atomic && is_atomic_increment(pass->current),
        .is_swap = is_atomic && LLVMGetNumArgOperands(pass->current) == 3,
        .is_image = is_image_access(pass->current),
        .takes_lock = g_hash_table_contains(pass->polls, pass->current) &&
                      site_get(pass, pass->current)->is_lock,
        .result_used = kind == REQUEST_READ || LLVMGetFirstUse(pass->current),
    };
    g_array_append_val(splitter->trace_block->probes, probe);
}

static void add_probes(const BlockSplitter *splitter)
{
    LLVMValueRef at = splitter->pass->current;
    LLVMModuleRef module = splitter->pass->module;
    if (LLVMIsALoadInst(at)) {
        add_probe(splitter, 0, REQUEST_READ, ir_get_store_size(module, LLVMTypeOf(at)),
                  LLVMGetAlignment(at));
    } else if (LLVMIsAStoreInst(at)) {
        add_probe(splitter, 1, REQUEST_WRITE,
                  ir_get_store_size(module, LLVMTypeOf(LLVMGetOperand(at, 0))),
                  LLVMGetAlignment(at));
    } else if (is_image_access(at)) {
        const bool is_read = find_image_function(at)->operation == IMAGE_READ;
        add_probe(splitter, 0, is_read ? REQUEST_READ : REQUEST_WRITE, 0, MAX_PIXEL_SIZE);
    } else if (is_atomic_call(at)) {
        const size_t size = ir_get_size(module, LLVMTypeOf(at));
        add_probe(splitter, 0, REQUEST_ATOMIC, size, (unsigned)size);
    } else if (LLVMIsAMemIntrinsic(at) && LLVMIsAConstantInt(LLVMGetOperand(at, 2))) {
        const size_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(at, 2));
        if (!LLVMIsAMemSetInst(at))
            add_probe(splitter, 1, REQUEST_READ, size, ir_get_argument_alignment(at, 1));
        add_probe(splitter, 0, REQUEST_WRITE, size, ir_get_argument_alignment(at, 0));
    }
}

// Records and returns the length of the longest chain that ends with `instruction`.
static guint extend_chain(GHashTable *lengths, LLVMValueRef instruction, guint addition)
{
    guint length = 0;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        length = MAX(length, GPOINTER_TO_UINT(g_hash_table_lookup(lengths, operand)));
    }
    g_hash_table_insert(lengths, instruction, GUINT_TO_POINTER(length + addition));
    return length + addition;
}

static void add_cost(const BlockSplitter *splitter)
{
    LLVMValueRef instruction = splitter->pass->current;
    TraceBlock *trace_block = splitter->trace_block;
    Counts counts = compute_cost(splitter->pass, instruction);
    machine_costs_add(splitter->pass, instruction, &counts);
    GArray *costs = trace_block->costs;
    if (costs->len == 0 || g_array_index(costs, Cost, costs->len - 1).line != splitter->line)
        g_array_append_val(costs, ((Cost){.line = splitter->line}));
    counts_add(&g_array_index(costs, Cost, costs->len - 1).counts, &counts, 1);
    counts_add(&trace_block->total, &counts, 1);

    const guint depth = extend_chain(splitter->depths, instruction, counts.operations >= 1);
    trace_block->depth = MAX(trace_block->depth, depth);
    const guint latency =
        extend_chain(splitter->latencies, instruction,
                     machine_costs_get_latency(splitter->pass, instruction, &counts));
    trace_block->latency = MAX(trace_block->latency, latency);
}

static void split_instruction(BlockSplitter *splitter, LLVMValueRef instruction, unsigned registers)
{
    Pass *pass = splitter->pass;
    pass->current = instruction;
    if (!splitter->trace_block) {
        splitter->trace_block = g_new(TraceBlock, 1);
        *splitter->trace_block = (TraceBlock){.index = pass->code->trace_blocks->len,
                                              .probes = g_array_new(FALSE, FALSE, sizeof(Probe)),
                                              .costs = g_array_new(FALSE, FALSE, sizeof(Cost))};
        const Loop *loop = loops_find_innermost(pass, instruction);
        const bool is_header = loop && loop->header == LLVMGetInstructionParent(instruction);
        splitter->trace_block->starts_iteration = is_header && !loop_is_unrolled(loop);
        splitter->trace_block->waits_for_previous =
            is_header && !loop_overlaps_iterations(pass, loop);
        g_ptr_array_add(pass->code->trace_blocks, splitter->trace_block);
        g_hash_table_insert(pass->trace_block_starts, instruction, splitter->trace_block);
        g_hash_table_remove_all(splitter->depths);
        g_hash_table_remove_all(splitter->latencies);
    }
    splitter->trace_block->registers = MAX(splitter->trace_block->registers, registers);
    const unsigned line = instruction_get_position(instruction).line;
    splitter->line = line ? MIN(line, pass->compiled->unit->lines->len) : splitter->line;
    add_cost(splitter);
    add_probes(splitter);
    if (LLVMIsATerminatorInst(instruction) || is_collective_call(instruction))
        splitter->trace_block = NULL;
}

void tracing_analyze(Pass *pass)
{
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    g_autoptr(GPtrArray) blocks = loops_list_nested_blocks(pass);
    for (guint i = 0; i < blocks->len; i++) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(blocks->pdata[i]); at;
             at = LLVMGetNextInstruction(at))
            g_ptr_array_add(instructions, at);
    }
    pass->code->registers = registers_estimate_unscheduled(pass, instructions);
    g_autofree unsigned *pressure = registers_estimate_pressure(pass, instructions);
    g_autoptr(GHashTable) latencies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    BlockSplitter splitter = {.pass = pass, .depths = depths, .latencies = latencies};
    for (guint i = 0; i < instructions->len; i++) {
        if (!LLVMIsAPHINode(instructions->pdata[i]))
            split_instruction(&splitter, instructions->pdata[i], pressure[i]);
    }
}

void tracing_instrument(Pass *pass)
{
    TraceBlock *trace_block = g_hash_table_lookup(pass->trace_block_starts, pass->current);
    if (trace_block) {
        pass->log_entry =
            EMIT_CALL(pass, pass->pointer, trace_enter, emit_number(pass, trace_block->index),
                      emit_number(pass, trace_block->probes->len));
        pass->trace_block = trace_block;
        pass->emitted_probe_count = 0;
    }
    for (; pass->emitted_probe_count < pass->trace_block->probes->len;
         pass->emitted_probe_count++) {
        const Probe *probe =
            &g_array_index(pass->trace_block->probes, Probe, pass->emitted_probe_count);
        if (probe->instruction != pass->current)
            return;
        emit_store(pass, emit_word(pass, LLVMGetOperand(pass->current, probe->operand)),
                   emit_offset(pass, pass->log_entry,
                               emit_number(pass, pass->emitted_probe_count * sizeof(uint64_t))));
    }
}
