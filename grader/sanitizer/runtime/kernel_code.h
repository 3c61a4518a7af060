// One compiled kernel, and the work-items that run it. The code contains no address of runtime
// state: it reaches all state through the ThreadState and the WorkItem that it is given.
#pragma once

#include "sanitizer/runtime/site.h"

#include <glib.h>
#include <stdint.h>

#define MAX_VALUE_SIZE 128 // a double16
// How many work-items a widened kernel runs in one call.
#define MIN_LANE_COUNT 8
#define MAX_LANE_COUNT 16

enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2 }; // the values of CLK_*_MEM_FENCE

typedef enum {
    ITEM_FINISHED,
    ITEM_READY,
    ITEM_WAITING, // for its group
    ITEM_WAITING_FOR_WARP,
    ITEM_SPINNING, // it can run, but keeps reading the same value
    ITEM_STATE_COUNT
} WorkItemState;

// A node of the graph in sync_graph.h; 0 is none.
typedef uint32_t SyncNodeId;

typedef struct {
    size_t local_id[4];
    uint8_t *private_memory; // the values, followed by a mask of their uninitialized bits
    void *frame;
    uint32_t state;     // a WorkItemState
    uint32_t fences;    // the flags of the barrier that it waits at
    SiteIndex waits_at; // that barrier
    uint64_t signature; // a hash of the iteration and the arguments with which it arrived
    int64_t steps;      // since the last barrier
    unsigned failed_swaps;
    SyncNodeId acquired;
    SyncNodeId released;
} WorkItem;

struct ThreadState;

typedef struct {
    void (*start)(struct ThreadState *thread, WorkItem *item);
    void (*resume)(void *frame); // NULL if a work-item never suspends
    GPtrArray *variables;        // regions 1, 2 and so on
    size_t private_bytes;
    size_t checked_window_count;
    bool *may_write;         // for each parameter
    unsigned omitted_fences; // the flags that at least one barrier omits
    bool has_barrier;
    bool has_fence;
    bool has_copies;
    bool reads_atomics;
    bool order_matters; // its atomics could give another result in another order
    bool is_serial;     // it has an atomic or a library call that a transaction does not support

    // For CUDA.
    bool has_warp_calls;
    bool has_warp_barrier;
    bool has_polls;
    bool has_block_scope;   // on an atomic in global memory
    unsigned scoped_fences; // the flags of the spaces in which accesses can have a Relation
    // It has a grid barrier, or polls global memory. All its groups must run in one launch_run().
    bool may_wait_for_groups;

    bool needs_group_order; // running groups concurrently could change the result, or be slow

    // For the unchecked build.
    unsigned lane_count;     // 1 unless it is widened; a WorkItem then stands for this many
    unsigned lane_dimension; // in which those work-items are adjacent
    size_t window_count;

    // For the profile.
    GPtrArray *trace_blocks;
    unsigned registers;
} KernelCode;
