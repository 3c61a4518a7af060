// Branches on uninitialized values that may be unable to change a result.
//
// A conditional is a branch and the blocks after it that only read memory, compute and write
// private variables. It ends at its exits: the block where its paths join, and each block that has
// another effect or that starts or leaves an iteration of the loop around the branch.
//
// When the condition is uninitialized, speculation.c evaluates all paths at once. It is an error
// if they can reach two exits or an invalid address. Otherwise, what the paths assign differently
// becomes uninitialized, and the kernel continues on one of them.
#pragma once

#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/runtime/site.h"

#include <glib.h>
#include <llvm-c/Types.h>

// Instrumentation splits blocks, so a conditional keeps its own copy of the control-flow graph.
typedef struct {
    LLVMBasicBlockRef from;
    LLVMBasicBlockRef to;
    unsigned successor_index;
    bool leaves_inner_loop;
} Edge;

typedef struct {
    LLVMBasicBlockRef block;
    GPtrArray *phis;
} Exit;

typedef struct {
    LLVMValueRef condition;
    Site *site;            // of the branch
    const Loop *loop;      // the innermost one around the branch, or NULL
    GPtrArray *blocks;     // each after its predecessors; not the branch's own
    GArray *edges;         // of Edge, in the order of `blocks`, without inner loops' back edges
    GArray *exits;         // of Exit
    GPtrArray *writes;     // the instructions in `blocks` that write a private variable
    GPtrArray *inner_phis; // in `blocks`
} Conditional;
