#include "sanitizer/instrument/registers.h"
#include "model/counts.h"
#include "model/program.h"
#include "sanitizer/instrument/costs.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/pass_state.h"
#include "util/arithmetic.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

typedef struct {
    const Pass *pass;
    const GPtrArray *instructions;
    GHashTable *positions; // instruction -> the index in `instructions` at which it runs
    // `data` collects the values so far that are computed from loads.
    bool (*needs_register)(const Pass *pass, GHashTable *data, LLVMValueRef value);
} Schedule;

static guint get_position(const Schedule *schedule, LLVMValueRef value)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(schedule->positions, value));
}

// Only data and loop-carried values count, since a compiler can recompute an index.
static bool is_float_or_loaded(const Pass *, GHashTable *, LLVMValueRef value)
{
    const LLVMTypeKind kind = LLVMGetTypeKind(ir_get_lane_type(LLVMTypeOf(value)));
    const bool is_float = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    return LLVMIsAPHINode(value) || LLVMIsALoadInst(value) ||
           (is_float && !instruction_is_free(value));
}

// Integers that are computed from loads count too. A value in constant memory can be read again.
static bool is_data(const Pass *pass, GHashTable *data, LLVMValueRef value)
{
    if (LLVMIsALoadInst(value) && flow_get_space(pass, LLVMGetOperand(value, 0)) == SPACE_CONSTANT)
        return false;
    bool depends_on_load = LLVMIsALoadInst(value);
    for (int i = 0; !depends_on_load && i < LLVMGetNumOperands(value); i++)
        depends_on_load = g_hash_table_contains(data, LLVMGetOperand(value, (unsigned)i));
    if (depends_on_load)
        g_hash_table_add(data, value);
    LLVMTypeRef type = ir_get_lane_type(LLVMTypeOf(value));
    return is_float_or_loaded(pass, data, value) ||
           (depends_on_load && LLVMGetTypeKind(type) == LLVMIntegerTypeKind && type != pass->i1 &&
            !instruction_is_free(value));
}

// A value that a loop uses but does not define lives to the loop's end.
static guint find_last_use(const Schedule *schedule, LLVMValueRef value)
{
    const GPtrArray *loops = schedule->pass->loops;
    guint last = get_position(schedule, value);
    EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        last = MAX(last, get_position(schedule, user));
        for (guint i = 0; i < loops->len && !LLVMIsAPHINode(user); i++) {
            const Loop *loop = loops->pdata[i];
            LLVMValueRef end = LLVMGetBasicBlockTerminator(loop->latches->pdata[0]);
            if (loop_contains(loop, user) && !loop_contains(loop, value))
                last = MAX(last, get_position(schedule, end));
        }
    }
    return last;
}

static bool is_arithmetic(LLVMValueRef instruction)
{
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
           ir_is_call_to(instruction, "llvm.fmuladd");
}

// With `hoists`, arithmetic runs as soon as its operands are ready, though inside its loop.
static void assign_positions(const Schedule *schedule, bool hoists)
{
    for (guint i = 0; i < schedule->instructions->len; i++) {
        LLVMValueRef instruction = schedule->instructions->pdata[i];
        guint position = i;
        if (hoists && is_arithmetic(instruction)) {
            const Loop *loop = loops_find_innermost(schedule->pass, instruction);
            position = loop ? get_position(schedule, LLVMGetFirstInstruction(loop->header)) : 0;
            for (int j = 0; j < LLVMGetNumOperands(instruction); j++)
                position =
                    MAX(position, get_position(schedule, LLVMGetOperand(instruction, (unsigned)j)));
        }
        g_hash_table_insert(schedule->positions, instruction, GUINT_TO_POINTER(position));
    }
}

// Fills `pressure`, which starts zeroed, and returns its maximum.
static unsigned compute_pressure(Schedule schedule, bool hoists, unsigned *pressure)
{
    g_autoptr(GHashTable) positions = schedule.positions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) data = g_hash_table_new(NULL, NULL);
    assign_positions(&schedule, hoists);
    const guint count = schedule.instructions->len;
    g_autofree int *changes = g_new0(int, count + 1);
    for (guint i = 0; i < count; i++) {
        LLVMValueRef value = schedule.instructions->pdata[i];
        if (!schedule.needs_register(schedule.pass, data, value))
            continue;
        const size_t size = ir_get_size(schedule.pass->module, LLVMTypeOf(value));
        const int registers = (int)divide_up(size, sizeof(uint32_t));
        changes[get_position(&schedule, value)] += registers;
        changes[find_last_use(&schedule, value)] -= registers;
    }
    int live = SPARE_REGISTERS;
    unsigned peak = SPARE_REGISTERS;
    for (guint i = 0; i < count; i++) {
        live += changes[i];
        pressure[i] = (unsigned)live;
        peak = MAX(peak, pressure[i]);
    }
    return peak;
}

// LLVM sinks arithmetic towards its use, which can keep many operands alive. A GPU's compiler
// schedules for few registers, so the better of the two orders counts.
unsigned *registers_estimate_pressure(const Pass *pass, const GPtrArray *instructions)
{
    const Schedule schedule = {pass, instructions, .needs_register = is_data};
    g_autofree unsigned *in_order = g_new0(unsigned, instructions->len + 1);
    g_autofree unsigned *hoisted = g_new0(unsigned, instructions->len + 1);
    return compute_pressure(schedule, false, in_order) <= compute_pressure(schedule, true, hoisted)
               ? g_steal_pointer(&in_order)
               : g_steal_pointer(&hoisted);
}

unsigned registers_estimate_unscheduled(const Pass *pass, const GPtrArray *instructions)
{
    g_autofree unsigned *pressure = g_new0(unsigned, instructions->len + 1);
    return compute_pressure((Schedule){pass, instructions, .needs_register = is_float_or_loaded},
                            false, pressure);
}
