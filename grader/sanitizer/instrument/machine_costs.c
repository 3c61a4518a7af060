// The numbers here are the lengths of the instruction sequences that NVIDIA's compiler emits.
#include "sanitizer/instrument/machine_costs.h"
#include "model/counts.h"
#include "sanitizer/instrument/costs.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/pass_state.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

#define DOUBLE_DIVISION_STEPS 8
#define DOUBLE_FUNCTION_STEPS 16
#define WIDE_MULTIPLICATION_SLOTS 3
// In units of an addition's latency.
#define DIVISION_LATENCY 24
#define FUNCTION_LATENCY 10
#define DOUBLE_LATENCY 2
#define CONVERSION_LATENCY 4
#define BRANCH_LATENCY 4

static bool is_double(LLVMValueRef value)
{
    return LLVMGetTypeKind(ir_get_lane_type(LLVMTypeOf(value))) == LLVMDoubleTypeKind;
}

static bool has_lane_type(LLVMValueRef value, LLVMTypeRef type)
{
    return ir_get_lane_type(LLVMTypeOf(value)) == type;
}

static LLVMOpcode get_only_user_opcode(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? ir_get_opcode(LLVMGetUser(use)) : 0;
}

// Whether it becomes part of another instruction: a multiply-add, or a comparison that also
// combines conditions.
static bool is_fused(const Pass *pass, LLVMValueRef instruction)
{
    switch (ir_get_opcode(instruction)) {
    case LLVMMul:
    case LLVMShl:
        return get_only_user_opcode(instruction) == LLVMAdd;
    case LLVMFMul:
        return get_only_user_opcode(instruction) == LLVMFAdd;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMSelect:
        return has_lane_type(instruction, pass->i1);
    default:
        return false;
    }
}

// Additions, multiplications and left shifts can run on the multiply-add unit instead.
static double count_integer_instructions(LLVMValueRef instruction)
{
    switch (ir_get_opcode(instruction)) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
        return 1;
    case LLVMCall:
        break;
    default:
        return 0;
    }
    g_autofree char *name =
        ir_get_callee(instruction) ? ir_get_source_name(ir_get_callee(instruction)) : g_strdup("");
    if (g_str_equal(name, "clamp"))
        return 2;
    static const char *const patterns[] = {
        "min",         "max",           "fmin",      "fmax",   "llvm.?min.*",
        "llvm.?max.*", "llvm.m??num.*", "llvm.fsh*", "rotate", "select"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (g_pattern_match_simple(patterns[i], name))
            return 1;
    }
    return 0;
}

// An integer's conversion to a float is an ordinary instruction.
static bool is_slow_conversion(LLVMValueRef instruction)
{
    switch (ir_get_opcode(instruction)) {
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return true;
    case LLVMSIToFP:
    case LLVMUIToFP:
        return is_double(instruction);
    default:
        return false;
    }
}

// Whether `value` extends or masks to 32 bits. LLVM widens such arithmetic on an index, and a GPU's
// compiler narrows it again.
static bool is_narrowed(LLVMValueRef value)
{
    return ir_get_opcode(value) == LLVMZExt ||
           (ir_get_opcode(value) == LLVMAnd && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
            LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)) <= UINT32_MAX);
}

static bool is_only_masked(LLVMValueRef value)
{
    return get_only_user_opcode(value) == LLVMAnd &&
           is_narrowed(LLVMGetUser(LLVMGetFirstUse(value)));
}

// A 64-bit integer is a pair of registers.
static double count_wide_slots(const Pass *pass, LLVMValueRef instruction)
{
    if (!(LLVMIsABinaryOperator(instruction) || LLVMIsAICmpInst(instruction)) ||
        !has_lane_type(LLVMGetOperand(instruction, 0), pass->i64) ||
        get_only_user_opcode(instruction) == LLVMTrunc || is_narrowed(instruction) ||
        is_only_masked(instruction) ||
        (ir_get_opcode(instruction) == LLVMShl && is_narrowed(LLVMGetOperand(instruction, 0))))
        return 1;
    return ir_get_opcode(instruction) == LLVMMul ? WIDE_MULTIPLICATION_SLOTS : 2;
}

static bool is_division_by_power_of_two(LLVMValueRef instruction)
{
    const LLVMOpcode opcode = ir_get_opcode(instruction);
    if ((opcode != LLVMSDiv && opcode != LLVMSRem) ||
        !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)))
        return false;
    return __builtin_popcountll(LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 1))) == 1;
}

bool loop_overlaps_iterations(const Pass *pass, const Loop *loop)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->header);
    return loop_is_unrolled(loop) && LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
           !value_depends_on_load(pass, LLVMGetCondition(branch), loop);
}

void machine_costs_add(const Pass *pass, LLVMValueRef instruction, Counts *counts)
{
    if (counts->operations == 0 || is_fused(pass, instruction))
        return;
    double slots = counts->operations;
    // Only unrolling amortizes a loop's index arithmetic.
    if (slots < 1 && !loop_is_unrolled(loops_find_innermost(pass, instruction)))
        slots = 1;
    // The dividend is nearly always an index, which the GPU's compiler knows not to be negative.
    if (is_division_by_power_of_two(instruction))
        slots = ir_get_lane_count(LLVMTypeOf(instruction));
    slots *= count_wide_slots(pass, instruction);
    counts->integers = slots * count_integer_instructions(instruction);
    counts->issue_slots = MAX(slots, counts->integers);
    counts->conversions = is_slow_conversion(instruction) ? slots : 0;
    if (is_double(instruction))
        counts->double_steps =
            counts->functions * (counts->flops > 0 ? DOUBLE_DIVISION_STEPS : DOUBLE_FUNCTION_STEPS);
}

unsigned machine_costs_get_latency(const Pass *pass, LLVMValueRef instruction, const Counts *counts)
{
    if (LLVMIsATerminatorInst(instruction)) {
        const Loop *loop = loops_find_innermost(pass, instruction);
        const bool repeats =
            loop && g_ptr_array_find(loop->latches, LLVMGetInstructionParent(instruction), NULL);
        return repeats && !loop_overlaps_iterations(pass, loop) ? BRANCH_LATENCY : 0;
    }
    if (counts->issue_slots < 1 || LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return 0;
    if (counts->divisions > 0)
        return DIVISION_LATENCY;
    if (counts->functions > 0)
        return FUNCTION_LATENCY + DOUBLE_LATENCY * (unsigned)counts->double_steps;
    if (counts->conversions > 0)
        return CONVERSION_LATENCY;
    if (counts->doubles > 0)
        return DOUBLE_LATENCY;
    return (unsigned)(counts->issue_slots / ir_get_lane_count(LLVMTypeOf(instruction)) + 0.5);
}
