// Turns work-items that run one by one into warps.
//
// Each work-item logs the index of each TraceBlock that it runs, followed by the address of each
// access. When all of a warp's work-items have run, the logs are replayed in lockstep, as a GPU
// would run them.
#pragma once

#include "frontend/unit.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/program.h"
#include "profile/requests.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/region.h"

#include <glib.h>
#include <llvm-c/Types.h>
#include <stdint.h>

// One memory access in the code.
typedef struct {
    LLVMValueRef instruction; // with `operand`, its address; valid during the pass
    unsigned operand;
    unsigned line; // of the unit
    Space space;
    RequestKind kind;
    unsigned size;
    unsigned alignment;
    bool follows_load; // its address comes from memory
    bool result_used;
    bool is_image; // its size is 0, since it accesses one pixel of any size
    bool is_increment;
    bool is_swap;     // a compare-and-swap
    bool takes_lock;  // in a spin loop
    bool is_poll;     // a spin loop repeats it
    bool is_prefetch; // its result is first used in its loop's next iteration
    bool is_volatile;
    bool is_update; // an atomic that is retried until no other has intervened
    bool can_merge; // an atomic that a compiler combines within a warp, if it has one address
} Probe;

typedef struct {
    unsigned line;
    Counts counts; // for one run by a warp; flops are for each lane
} Cost;

// Straight-line code up to a jump or a barrier.
typedef struct {
    // The index in `KernelCode.trace_blocks`. Lanes at the lowest run first, so that divergent
    // lanes reconverge as early as possible.
    unsigned index;
    GArray *probes;
    GArray *costs;
    Counts total;
    bool waits_for_previous; // it starts an iteration of a loop, which a compiler does not overlap
    double latency;          // of its longest chain of dependent operations, in additions
    bool starts_iteration;   // the first model's `waits_for_previous`
    double depth;            // the first model's `latency`
    unsigned registers;      // at its peak
    // The remaining members are for the current launch.
    double solo_seconds; // for one run by a warp, on an idle multiprocessor
    double runs;
    double lanes; // summed over the runs
} TraceBlock;

typedef struct {
    uint32_t l1_time;
    uint32_t l2_time;
    uint32_t atomics; // in the first sector of a slice, for the entire slice
    uint16_t launch;  // in which they were counted
    bool is_dirty;
    bool is_shared; // between groups
} SectorState;

// What the trace keeps about a buffer.
struct Traffic {
    bool read_as[SPACE_COUNT];
    SectorState sectors[];
};

// Reads that are in flight together.
typedef struct {
    unsigned reads;
    double misses; // the highest probability that one leaves the multiprocessor
} ReadBatch;

typedef struct Observer Observer;
typedef struct Contention Contention;

// The reads of one warp since the last barrier, which give its waits.
typedef struct {
    ReadBatch batches[SPACE_COUNT];
    double missed_lines;
    double prefetch_miss;    // the highest probability that a pending prefetch misses
    double prefetch_seconds; // the warp's time when it was issued
} WarpReads;

#define PRIVATE_WORD_SLOTS 16384

struct Trace {
    const Gpu *gpu;
    const Unit *unit;
    const KernelCode *code;  // of the current launch
    AddressMap *address_map; // valid from trace_begin_group() to trace_end_group()
    uint64_t *log;
    uint64_t *cursor;
    uint64_t *lane_log_ends[GPU_MAX_WARP];
    unsigned lane; // that is running
    uint64_t words_replayed;
    bool discards_logs; // the groups run only to count their steps

    double l1_lines; // available to each resident warp
    double l2_lines; // available to each resident warp
    double l2_sectors;
    uint32_t l1_time;
    uint32_t l2_time;
    uint32_t group_start_time; // comparable with `l1_time`, as is `warp_start_time`
    uint32_t warp_start_time;

    // A hash set of the words of private memory that the launch has accessed.
    bool private_words[PRIVATE_WORD_SLOTS];
    double private_word_count;
    Contention *contention;

    WarpReads reads;
    double interval_missed_lines; // by all warps since the last barrier
    double interval_warp_lines;   // the most by one of them
    double barrier_round_trips;   // that the group's path gains if another interval follows
    CriticalPath warp;
    CriticalPath interval; // the slowest warp's since the last barrier
    CriticalPath group;

    LaunchProfile *launch;
    Observer *observer; // of the current launch
    LineProfile *lines; // by line of the unit
    double groups_run;
    double hottest_slice; // the highest count of atomics in one slice
    uint16_t launches;
};

// The words of one region get consecutive values, so that a small array has no collisions.
static inline uint64_t trace_hash_word(uint64_t address)
{
    return address / sizeof(uint32_t) + (address >> REGION_SHIFT) * 2654435761U;
}
