#include "sanitizer/instrument/guards.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/instrument/sites.h"
#include "sanitizer/runtime/arithmetic.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

void guard_divisor(const Pass *pass)
{
    LLVMBuilderRef builder = pass->builder;
    LLVMValueRef divisor = LLVMBuildFreeze(builder, LLVMGetOperand(pass->current, 1), "");
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef traps = LLVMBuildIsNull(builder, divisor, "");
    const LLVMOpcode opcode = ir_get_opcode(pass->current);
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        const unsigned width = LLVMGetIntTypeWidth(ir_get_lane_type(type));
        LLVMValueRef min =
            LLVMBuildShl(builder, emit_splat(pass, type, 1), emit_splat(pass, type, width - 1), "");
        LLVMValueRef overflows = LLVMBuildAnd(
            builder, LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetOperand(pass->current, 0), min, ""),
            LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMConstAllOnes(type), ""), "");
        traps = LLVMBuildOr(builder, traps, overflows, "");
    }
    LLVMSetOperand(pass->current, 1,
                   LLVMBuildSelect(builder, traps, emit_splat(pass, type, 1), divisor, ""));
}

void instrument_division(Pass *pass)
{
    LLVMBuilderRef builder = pass->builder;
    LLVMValueRef divisor = LLVMBuildFreeze(builder, LLVMGetOperand(pass->current, 1), "");
    LLVMValueRef uninitialized = shadow_get(pass, LLVMGetOperand(pass->current, 1));
    shadow_propagate(pass);
    // An uninitialized divisor is reported as uninitialized, not as zero.
    if (emit_if(pass, shadow_emit_any(
                          pass, LLVMBuildIsNull(
                                    builder, shadow_emit_or(pass, divisor, uninitialized), "")))) {
        EMIT_CALL(pass, pass->void_type, division_report, emit_site(pass, site_new(pass)));
        emit_return_to_current(pass);
    }
    guard_divisor(pass);
}

// Conversions and lane indices that are out of range give poison; this makes it a plain value.
void instrument_poison(Pass *pass)
{
    shadow_propagate(pass);
    LLVMValueRef copy = LLVMInstructionClone(pass->current);
    LLVMInsertIntoBuilder(pass->builder, copy);
    emit_replace(pass, LLVMBuildFreeze(pass->builder, copy, ""));
}
