// Turns one kernel's IR into a function that runs a work-item.
//
// The kernel is fully inlined and instrumented before any optimization, so the detectors see each
// access that the source has and no other. Every value gets a shadow: an integer of its width
// whose set bits are the uninitialized ones. For the profile it is optimized first, has no
// shadows, and logs its accesses.
#pragma once

#include "model/program.h"
#include "sanitizer/runtime/compiled_unit.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/trace/trace_state.h"

#include <glib.h>
#include <llvm-c/Types.h>

#define START_SYMBOL "clgrade.start"
#define RESUME_SYMBOL "clgrade.resume"

typedef struct {
    LLVMBasicBlockRef header;
    GPtrArray *latches; // the blocks that jump back to it
    unsigned rank;
    GHashTable *body;
    LLVMValueRef counter; // of iterations, if a work-item can wait for its group in it
} Loop;

typedef struct {
    CompiledUnit *compiled;
    KernelCode *code;
    const Kernel *kernel;
    GPtrArray *findings;
    bool is_profile;   // it is optimized first, and has no shadows
    bool is_unchecked; // the same, but with direct accesses instead of a log
    unsigned max_inline_reads;

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i8, i32, i64, pointer, void_type;
    LLVMValueRef function;
    LLVMBasicBlockRef prologue; // added by the pass, and never instrumented
    LLVMValueRef thread;
    LLVMValueRef item;
    LLVMValueRef private_memory;
    LLVMValueRef windows;     // NULL until an access needs it
    bool has_collective_call; // the kernel has a barrier or an async copy
    LLVMValueRef coroutine;
    LLVMBasicBlockRef suspended;
    LLVMValueRef current; // the instruction being instrumented; new code goes before it

    GPtrArray *blocks; // the kernel's own, each after those that dominate it
    GPtrArray *loops;
    GHashTable *parameters; // value -> its index + 1
    GHashTable *variables;  // alloca or global -> its region's id
    GHashTable *stored;     // alloca -> the values stored in it
    GHashTable *markers;    // placeholder for an uninitialized value -> the Site of its declaration
    GHashTable *sites;      // instruction -> Site
    GHashTable *shadows;
    GHashTable *cas_initial_reads;
    GHashTable *input_reads;      // the loads that get inline code; see checked_calls.h
    GHashTable *polls;            // instruction -> its Loop; see polls.h
    GHashTable *block_ranks;      // block -> its index in program order, for CUDA
    GHashTable *scoped_variables; // alloca that a pointer may outlive -> its declaration's Site
    GHashTable *conditionals;     // branch -> its Conditional; see conditional.h
    GHashTable *dependents;       // phi or exit block -> its Conditionals
    // Phi or private write -> the alloca in which its Conditionals make it uninitialized: a shadow
    // to add for a phi, and a flag for a write.
    GHashTable *taints;
    GPtrArray *replaced; // pairs of an instruction and its replacement, or NULL

    GHashTable *trace_block_starts; // instruction -> TraceBlock
    const TraceBlock *trace_block;  // the one being instrumented
    LLVMValueRef log_entry;
    guint emitted_probe_count;
} Pass;
