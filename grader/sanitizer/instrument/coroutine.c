#include "sanitizer/instrument/coroutine.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/scheduler.h"
#include "llvm/compat.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

static LLVMValueRef get_none_token(const Pass *pass)
{
    return LLVMConstNull(LLVMTokenTypeInContext(pass->context));
}

static void define_resume(const Pass *pass)
{
    LLVMValueRef resume =
        LLVMAddFunction(pass->module, RESUME_SYMBOL,
                        LLVMFunctionType(pass->void_type, &(LLVMTypeRef){pass->pointer}, 1, false));
    LLVMPositionBuilderAtEnd(pass->builder,
                             LLVMAppendBasicBlockInContext(pass->context, resume, ""));
    emit_named(pass, pass->void_type, "llvm.coro.resume",
               (LLVMValueRef[]){LLVMGetParam(resume, 0), NULL});
    LLVMBuildRetVoid(pass->builder);
}

void coroutine_begin(Pass *pass)
{
    LLVMValueRef null = LLVMConstNull(pass->pointer);
    ir_add_attribute(pass->function, "presplitcoroutine");
    LLVMPositionBuilderBefore(pass->builder, LLVMGetBasicBlockTerminator(pass->prologue));
    LLVMValueRef id = emit_named(
        pass, LLVMTokenTypeInContext(pass->context), "llvm.coro.id",
        (LLVMValueRef[]){LLVMConstInt(pass->i32, MAX_VALUE_SIZE, false), null, null, null, NULL});
    LLVMValueRef size = emit_named(pass, pass->i64, "llvm.coro.size.i64", (LLVMValueRef[]){NULL});
    LLVMValueRef frame = EMIT_CALL(pass, pass->pointer, scheduler_get_frame, size);
    pass->coroutine =
        emit_named(pass, pass->pointer, "llvm.coro.begin", (LLVMValueRef[]){id, frame, NULL});

    pass->suspended = LLVMAppendBasicBlockInContext(pass->context, pass->function, "");
    LLVMPositionBuilderAtEnd(pass->builder, pass->suspended);
    emit_named(pass, pass->i1, "llvm.coro.end",
               (LLVMValueRef[]){pass->coroutine, LLVMConstNull(pass->i1),
                                llvm_get_coro_end_token(pass->context), NULL});
    LLVMBuildRet(pass->builder, pass->coroutine);
    define_resume(pass);
}

void coroutine_suspend(Pass *pass, WorkItemState state, LLVMValueRef condition)
{
    emit_split(pass);
    LLVMBasicBlockRef continuation = LLVMGetInstructionParent(pass->current);
    LLVMBasicBlockRef suspension = LLVMInsertBasicBlockInContext(pass->context, continuation, "");
    LLVMBuildCondBr(pass->builder, condition, suspension, continuation);
    LLVMPositionBuilderAtEnd(pass->builder, suspension);
    emit_store(pass, LLVMConstInt(pass->i32, state, false), EMIT_ITEM_FIELD(pass, state));
    LLVMValueRef outcome =
        emit_named(pass, pass->i8, "llvm.coro.suspend",
                   (LLVMValueRef[]){get_none_token(pass), LLVMConstNull(pass->i1), NULL});
    LLVMAddCase(LLVMBuildSwitch(pass->builder, outcome, pass->suspended, 1),
                LLVMConstNull(pass->i8), continuation);
    emit_return_to_current(pass);
}

// Also for `unreachable`, which the optimizer would assume never executes.
void coroutine_return(Pass *pass)
{
    if (pass->coroutine)
        LLVMBuildBr(pass->builder, pass->suspended);
    else
        LLVMBuildRet(pass->builder, LLVMConstNull(pass->pointer));
    LLVMInstructionEraseFromParent(pass->current);
}
