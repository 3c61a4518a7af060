#include "sanitizer/instrument/costs.h"
#include "model/counts.h"
#include "sanitizer/instrument/builtins.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/loops.h"
#include "sanitizer/instrument/pass_state.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

// A GPU's compiler unrolls loops and turns their index arithmetic into offsets.
#define LOOP_INDEX_FRACTION 0.25
#define CONSTANT_DIVISION_OPERATIONS 3
#define NATIVE_FUNCTION_OPERATIONS 4
#define VOTE_OPERATIONS 2
#define SHUFFLE_OPERATIONS 4
#define WARP_REDUCTION_OPERATIONS 8

static bool has_constant_operand(LLVMValueRef instruction)
{
    return LLVMIsConstant(
        LLVMGetOperand(instruction, (unsigned)LLVMGetNumOperands(instruction) - 1));
}

// These only rename registers, or become part of an access.
bool instruction_is_free(LLVMValueRef instruction)
{
    switch (ir_get_opcode(instruction)) {
    case LLVMBr:
        return !LLVMIsConditional(instruction);
    case LLVMGetElementPtr:
        return has_constant_operand(instruction);
    case LLVMPHI:
    case LLVMAlloca:
    case LLVMFreeze:
    case LLVMFNeg:
    case LLVMBitCast:
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
        return true;
    default:
        return false;
    }
}

// Whether it is index arithmetic on nothing but the loop's counters and values from outside it.
static bool follows_counter(const Loop *loop, LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value) || !loop_contains(loop, value))
        return true;
    if (LLVMIsAPHINode(value))
        return LLVMGetInstructionParent(value) == loop->header;
    const LLVMOpcode opcode = ir_get_opcode(value);
    const bool is_linear = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                           opcode == LLVMShl || opcode == LLVMOr || opcode == LLVMSExt ||
                           opcode == LLVMZExt || opcode == LLVMGetElementPtr ||
                           opcode == LLVMICmp || opcode == LLVMBr;
    for (int i = 0; is_linear && i < LLVMGetNumOperands(value); i++) {
        if (depth == 0 || !follows_counter(loop, LLVMGetOperand(value, (unsigned)i), depth - 1))
            return false;
    }
    return is_linear;
}

// Unrolling needs a counter with a constant step, and a body without branches.
bool loop_is_unrolled(const Loop *loop)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef next = LLVMGetIncomingValue(phi, i);
            if (ir_get_opcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi &&
                has_constant_operand(next))
                return g_hash_table_size(loop->body) == 1;
        }
    }
    return false;
}

// A multiprocessor's throughput for float additions, divided by that for `collective`.
static double count_warp_operations(Collective collective)
{
    if (collective_is_shuffle(collective))
        return SHUFFLE_OPERATIONS;
    if (collective == COLLECTIVE_BALLOT)
        return VOTE_OPERATIONS;
    return collective >= COLLECTIVE_MATCH ? WARP_REDUCTION_OPERATIONS : 1;
}

static void add_call_cost(LLVMValueRef call, double lanes, Counts *counts)
{
    g_autofree char *name =
        ir_get_callee(call) ? ir_get_source_name(ir_get_callee(call)) : g_strdup("");
    if (g_str_equal(name, "barrier") || g_str_has_prefix(name, "clgrade.barrier"))
        counts->barriers = 1;
    else if (g_str_equal(name, "clgrade.fence.device"))
        counts->fences = 1;
    else if (g_str_has_prefix(name, "clgrade.warp."))
        counts->operations = count_warp_operations(find_builtin(call)->collective);
    else if (g_regex_match_simple("^(llvm\\.fmuladd|fma|mad$|dot|mix)", name, G_REGEX_RAW, 0))
        counts->flops = 2 * lanes;
    else if (g_str_has_prefix(name, "native_") || g_str_has_prefix(name, "half_"))
        counts->operations = NATIVE_FUNCTION_OPERATIONS * lanes;
    else if (g_regex_match_simple("exp|log|sin|cos|tan|pow|sqrt|cbrt|root|erf|gamma|hypot|fmod|"
                                  "^rem|length|distance|normalize",
                                  name, G_REGEX_RAW, 0))
        counts->functions = lanes;
}

Counts compute_cost(const Pass *pass, LLVMValueRef instruction)
{
    if (instruction_is_free(instruction))
        return (Counts){};
    const LLVMOpcode opcode = ir_get_opcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    const double lanes = opcode == LLVMLoad ? 1 : ir_get_lane_count(type);
    Counts counts = {.operations = lanes};
    const Loop *loop = loops_find_innermost(pass, instruction);
    if (loop && follows_counter(loop, instruction, FLOW_MAX_ADDRESS_DEPTH))
        counts.operations *= LOOP_INDEX_FRACTION;
    else if (opcode == LLVMCall)
        add_call_cost(instruction, lanes, &counts);
    else if (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul)
        counts.flops = lanes;
    else if (opcode == LLVMFDiv)
        counts.flops = counts.functions = lanes;
    else if (opcode >= LLVMUDiv && opcode <= LLVMSRem && has_constant_operand(instruction))
        counts.operations *= CONSTANT_DIVISION_OPERATIONS;
    else if (opcode >= LLVMUDiv && opcode <= LLVMSRem)
        counts.divisions = lanes;
    if (counts.flops > 0 && LLVMGetTypeKind(ir_get_lane_type(type)) == LLVMDoubleTypeKind)
        counts.doubles = lanes;
    return counts;
}

bool value_depends_on_load(const Pass *pass, LLVMValueRef value, const Loop *loop)
{
    g_autoptr(GPtrArray) slice = flow_compute_slice(pass, value, false);
    for (guint i = 0; i < slice->len; i++) {
        LLVMValueRef step = slice->pdata[i];
        if ((LLVMIsALoadInst(step) || is_atomic_call(step)) &&
            !g_hash_table_contains(pass->parameters, step) && (!loop || loop_contains(loop, step)))
            return true;
    }
    return false;
}
