#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/site.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

#define LIKELY_BRANCH_WEIGHT 2000

LLVMValueRef emit_number(const Pass *pass, uint64_t number)
{
    return LLVMConstInt(pass->i64, number, false);
}

LLVMValueRef emit_site(const Pass *pass, const Site *site)
{
    return emit_number(pass, site->index);
}

LLVMValueRef emit_offset(const Pass *pass, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(pass->builder, pass->i8, pointer, &bytes, 1, "");
}

LLVMValueRef emit_load(const Pass *pass, LLVMTypeRef type, LLVMValueRef pointer)
{
    LLVMValueRef load = LLVMBuildLoad2(pass->builder, type, pointer, "");
    LLVMSetAlignment(load, 1);
    return load;
}

void emit_store(const Pass *pass, LLVMValueRef value, LLVMValueRef pointer)
{
    LLVMSetAlignment(LLVMBuildStore(pass->builder, value, pointer), 1);
}

LLVMValueRef emit_word(const Pass *pass, LLVMValueRef value)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return LLVMBuildPtrToInt(pass->builder, value, pass->i64, "");
    return LLVMBuildIntCast2(pass->builder, value, pass->i64, false, "");
}

LLVMValueRef emit_word_bits(const Pass *pass, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return emit_word(pass, value);
    const unsigned width =
        (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(pass->module), type);
    return emit_word(pass, LLVMBuildBitCast(pass->builder, value,
                                            LLVMIntTypeInContext(pass->context, width), ""));
}

LLVMValueRef emit_lane(const Pass *pass, LLVMValueRef value, unsigned lane)
{
    return ir_is_vector(LLVMTypeOf(value))
               ? LLVMBuildExtractElement(pass->builder, value, emit_number(pass, lane), "")
               : value;
}

LLVMValueRef emit_with_lane(const Pass *pass, LLVMValueRef vector, unsigned lane,
                            LLVMValueRef element)
{
    return ir_is_vector(LLVMTypeOf(vector))
               ? LLVMBuildInsertElement(pass->builder, vector, element, emit_number(pass, lane), "")
               : element;
}

LLVMValueRef emit_splat(const Pass *pass, LLVMTypeRef type, uint64_t number)
{
    LLVMValueRef vector = LLVMConstNull(type);
    for (unsigned lane = 0; lane < ir_get_lane_count(type); lane++)
        vector =
            emit_with_lane(pass, vector, lane, LLVMConstInt(ir_get_lane_type(type), number, false));
    return vector;
}

LLVMValueRef emit_named(const Pass *pass, LLVMTypeRef result, const char *name,
                        LLVMValueRef *arguments)
{
    return ir_build_call(pass->builder, result, name, arguments);
}

// The old block keeps its terminator, so the phis of its successors stay valid.
void emit_split(const Pass *pass)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(pass->current);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(pass->context, tail, "");
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(tail)));) {
        LLVMValueRef jump = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
            if (LLVMGetSuccessor(jump, i) == tail)
                LLVMSetSuccessor(jump, i, head);
        }
    }
    LLVMPositionBuilderAtEnd(pass->builder, head);
    LLVMSetCurrentDebugLocation2(pass->builder, NULL); // or every moved instruction would get it
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != pass->current;) {
        g_autofree char *name = g_strdup(ir_get_name(first));
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilderWithName(pass->builder, first, name);
    }
}

// The weights keep the register spills around a rare block's calls out of the common path.
void emit_unlikely_branch(const Pass *pass, LLVMValueRef condition, LLVMBasicBlockRef if_true,
                          LLVMBasicBlockRef if_false)
{
    LLVMValueRef branch = LLVMBuildCondBr(pass->builder, condition, if_true, if_false);
    static const char name[] = "branch_weights";
    LLVMMetadataRef weights[] = {
        LLVMMDStringInContext2(pass->context, name, strlen(name)),
        LLVMValueAsMetadata(LLVMConstInt(pass->i32, 1, false)),
        LLVMValueAsMetadata(LLVMConstInt(pass->i32, LIKELY_BRANCH_WEIGHT, false)),
    };
    LLVMMetadataRef node = LLVMMDNodeInContext2(pass->context, weights, G_N_ELEMENTS(weights));
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(pass->context, "prof", strlen("prof")),
                    LLVMMetadataAsValue(pass->context, node));
}

bool emit_if(const Pass *pass, LLVMValueRef condition)
{
    if (LLVMIsNull(condition))
        return false;
    emit_split(pass);
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(pass->current);
    LLVMBasicBlockRef unlikely_block = LLVMInsertBasicBlockInContext(pass->context, tail, "");
    emit_unlikely_branch(pass, condition, unlikely_block, tail);
    LLVMPositionBuilderAtEnd(pass->builder, unlikely_block);
    LLVMPositionBuilderBefore(pass->builder, LLVMBuildBr(pass->builder, tail));
    return true;
}

void emit_return_to_current(const Pass *pass)
{
    LLVMPositionBuilderBefore(pass->builder, pass->current);
}

// The original stays until the end, so that analyses still see the kernel's own code.
void emit_replace(Pass *pass, LLVMValueRef replacement)
{
    g_ptr_array_add(pass->replaced, pass->current);
    g_ptr_array_add(pass->replaced, replacement);
}

LLVMValueRef emit_broadcast(const Pass *pass, LLVMValueRef scalar, unsigned lane_count)
{
    LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lane_count));
    return LLVMBuildShuffleVector(pass->builder, emit_with_lane(pass, poison, 0, scalar), poison,
                                  LLVMConstNull(LLVMVectorType(pass->i32, lane_count)), "");
}

LLVMValueRef emit_lane_offsets(LLVMTypeRef type, unsigned lane_count, uint64_t step)
{
    LLVMValueRef offsets[MAX_LANE_COUNT];
    for (unsigned lane = 0; lane < lane_count; lane++)
        offsets[lane] = LLVMConstInt(type, lane * step, false);
    return LLVMConstVector(offsets, lane_count);
}
