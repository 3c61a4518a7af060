// The state of the thread that executes a launch's work-groups, one at a time. Compiled code gets a
// pointer to it, and reads and writes some members by offset.
#pragma once

#include "model/program.h"
#include "sanitizer/runtime/access_window.h"
#include "sanitizer/runtime/block_state.h"
#include "sanitizer/runtime/checked_window.h"
#include "sanitizer/runtime/copy_queue.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"

#include <glib.h>
#include <setjmp.h>
#include <stdint.h>

typedef enum {
    QUERY_GLOBAL_SIZE,
    QUERY_LOCAL_SIZE,
    QUERY_GROUP_COUNT,
    QUERY_GLOBAL_OFFSET,
    QUERY_GROUP_ID,
    QUERY_GROUP_START, // the global id of the group's first work-item
    QUERY_DIMENSIONS,
    QUERY_COUNT
} Query;

// Asserts an invariant of a fast path, only in builds with AddressSanitizer.
#ifdef __SANITIZE_ADDRESS__
#define DEBUG_ASSERT(condition) g_assert(condition)
#else
#define DEBUG_ASSERT(condition) ((void)(false && (condition)))
#endif

// What has happened since a CUDA launch last made progress; see spin_waits.h.
typedef struct {
    const Site *poll;  // the latest at which a thread suspended; NULL if there is none
    ShadowWord thread; // that thread
    int64_t step_count;
    size_t turn_count; // of stalled blocks
} Stall;

typedef struct ThreadState {
    // Used by every access.
    uint8_t staged[MAX_VALUE_SIZE]; // the value that is being stored
    uint8_t staged_uninitialized[MAX_VALUE_SIZE];
    ShadowWord shadow_bits;                 // the current epoch and work-item
    ShadowWord expired_before[SPACE_COUNT]; // no earlier access can race again
    ShadowWord epoch[SPACE_COUNT];          // the last barrier that fenced each space
    ShadowWord group_start;                 // of the current group's latest turn
    unsigned max_peers[SPACE_COUNT]; // how many unordered accesses of one kind a cell must keep
    bool is_simple[SPACE_COUNT];     // only program order and barriers order accesses
    int64_t steps_left;
    WorkItem *item;
    CheckedWindow *checked_windows;

    // Borrowed from `launch` and `run`, so that a fast path needs one load for each.
    Site *const *sites;
    Region *const *regions; // the table of `run->address_map`
    const uint8_t *arguments;

    const LaunchState *launch;
    RunState *run;

    // The current work-group. The fourth dimension is the result for any that is out of range.
    size_t geometry[QUERY_COUNT][4];
    uint64_t group_index;
    WorkItem *items;
    BlockState *block; // NULL unless the kernel is CUDA
    Stall stall;
    uint32_t epoch_count;
    uint32_t end_epoch; // the first that this thread may not start
    ShadowWord last_barrier;
    int64_t group_steps_left;
    unsigned iterations_past_budget;
    const Site *endless_loop;
    jmp_buf stop;   // ends the launch
    Copies *copies; // NULL if the kernel has no async copy
    GArray *print_values;

    // For a thread that runs groups concurrently with others.
    struct Transaction *transaction; // NULL for any other thread
    unsigned index;
    struct PendingAtomic *pending_atomics; // see atomics.h; NULL until there is one

    // For the unchecked build.
    AccessWindow *windows;
    uint64_t lane_addresses[MAX_LANE_COUNT];
    uint64_t lane_values[MAX_LANE_COUNT];
    uint64_t clock; // the last result of CUDA's clock()

    bool executed_lines[]; // for each line of the unit, from 1
} ThreadState;

// Borrows `launch`, whose arguments and regions must be bound.
ThreadState *thread_new(const LaunchState *launch);
void thread_free(ThreadState *thread);
// Adds the lines that `thread` executed to the unit's coverage.
void thread_record_coverage(const ThreadState *thread);

// Call it when a region gets other bytes, cells or shadows.
void thread_clear_checked_windows(const ThreadState *thread);

// Returns one group's work-items, with their private memory.
WorkItem *work_items_new(const LaunchState *launch);
void work_items_free(const LaunchState *launch, WorkItem *items);

// The bytes of private memory that one thread needs.
size_t thread_get_private_size(const KernelCode *code, const Range *range);

// Starts a new epoch. If there is none left, adds a finding and jumps to `thread->stop`.
void thread_advance_epoch(ThreadState *thread);

// The lowest ShadowWord of the current epoch.
static inline ShadowWord thread_get_epoch_start(const ThreadState *thread)
{
    return (ShadowWord)thread->epoch_count << SHADOW_EPOCH_SHIFT;
}

// Whether the current group made the access `record`, in its latest turn.
static inline bool thread_is_in_current_group(const ThreadState *thread, ShadowWord record)
{
    return record >= thread->group_start && record >> SHADOW_EPOCH_SHIFT <= thread->epoch_count;
}

[[noreturn]] static inline void thread_abort_transaction(ThreadState *thread)
{
    longjmp(thread->stop, 1);
}

// Call it before an action whose result could depend on the order of the groups.
static inline void thread_require_serial_order(ThreadState *thread)
{
    if (thread->transaction)
        thread_abort_transaction(thread);
}

static inline Site *thread_get_site(const ThreadState *thread, SiteIndex index)
{
    DEBUG_ASSERT(index < thread->run->compiled->sites->len);
    return thread->sites[index];
}

// The current work-item's part of `thread->block`.
static inline Lane *thread_get_lane(const ThreadState *thread)
{
    return &thread->block->lanes[shadow_word_get_item(thread->shadow_bits)];
}
