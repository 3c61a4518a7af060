// Shorthand for building IR. Every function builds at the builder's position.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/symbols.h"
#include "sanitizer/runtime/thread_state.h"

#include <llvm-c/Types.h>
#include <stdint.h>

LLVMValueRef emit_number(const Pass *pass, uint64_t number);
LLVMValueRef emit_site(const Pass *pass, const Site *site); // its SiteIndex
LLVMValueRef emit_offset(const Pass *pass, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef emit_load(const Pass *pass, LLVMTypeRef type, LLVMValueRef pointer); // unaligned
void emit_store(const Pass *pass, LLVMValueRef value, LLVMValueRef pointer);
LLVMValueRef emit_word(const Pass *pass, LLVMValueRef value); // an integer or pointer as 64 bits
LLVMValueRef emit_word_bits(const Pass *pass, LLVMValueRef value); // emit_word(), for a float too
LLVMValueRef emit_splat(const Pass *pass, LLVMTypeRef type, uint64_t number);
LLVMValueRef emit_broadcast(const Pass *pass, LLVMValueRef scalar, unsigned lane_count);
// The constant vector 0, `step`, 2 * `step` and so on, of at most MAX_LANE_COUNT lanes.
LLVMValueRef emit_lane_offsets(LLVMTypeRef type, unsigned lane_count, uint64_t step);
LLVMValueRef emit_lane(const Pass *pass, LLVMValueRef value, unsigned lane);
LLVMValueRef emit_with_lane(const Pass *pass, LLVMValueRef vector, unsigned lane,
                            LLVMValueRef element);
LLVMValueRef emit_named(const Pass *pass, LLVMTypeRef result, const char *name,
                        LLVMValueRef *arguments);
// Calls a function of runtime_get_symbols() with the ThreadState and then 64-bit words.
#define EMIT_CALL(pass, result, function, ...)                                                     \
    emit_named(pass, result, RUNTIME_SYMBOL(function),                                             \
               (LLVMValueRef[]){(pass)->thread, __VA_ARGS__ __VA_OPT__(, ) NULL})
// These give the address of a member of the ThreadState or the WorkItem.
#define EMIT_THREAD_FIELD(pass, field)                                                             \
    emit_offset(pass, (pass)->thread, emit_number(pass, offsetof(ThreadState, field)))
#define EMIT_ITEM_FIELD(pass, field)                                                               \
    emit_offset(pass, (pass)->item, emit_number(pass, offsetof(WorkItem, field)))
// Moves what precedes the current instruction to a new block, and builds at that block's end.
void emit_split(const Pass *pass);
void emit_unlikely_branch(const Pass *pass, LLVMValueRef condition, LLVMBasicBlockRef if_true,
                          LLVMBasicBlockRef if_false);
// Builds in a block that runs only if `condition` is true, until emit_return_to_current(). Returns
// false, and does nothing, if it is the constant false.
bool emit_if(const Pass *pass, LLVMValueRef condition);
void emit_return_to_current(const Pass *pass);
void emit_replace(Pass *pass, LLVMValueRef replacement); // of the current instruction, at the end
