#include "sanitizer/runtime/scheduler.h"
#include "model/program.h"
#include "sanitizer/runtime/copies.h"
#include "sanitizer/runtime/divergence.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/scoped_order.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/sync_graph.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/trace/trace.h"
#include "sanitizer/trace/trace_state.h"

#define FRAME_ALIGNMENT MAX_VALUE_SIZE

void *scheduler_get_frame(ThreadState *thread, uint64_t size)
{
    WorkItem *item = thread->item;
    if (!item->frame)
        item->frame = g_aligned_alloc(1, size, FRAME_ALIGNMENT);
    return item->frame;
}

void scheduler_apply_fence(ThreadState *thread, unsigned flags)
{
    thread_advance_epoch(thread);
    if (flags & FENCE_GLOBAL)
        thread->epoch[SPACE_GLOBAL] = thread_get_epoch_start(thread);
    if (flags & FENCE_LOCAL)
        thread->expired_before[SPACE_LOCAL] = thread->epoch[SPACE_LOCAL] =
            thread_get_epoch_start(thread);
    if (flags)
        thread->last_barrier = thread_get_epoch_start(thread);
}

static inline void begin_turn(ThreadState *thread)
{
    uint64_t index = thread->group_index;
    thread->group_start = thread_get_epoch_start(thread);
    g_array_append_val(thread->launch->groups, ((GroupStart){thread->group_start, index}));
    for (unsigned d = 0; d < 3; d++) {
        const size_t count = thread->geometry[QUERY_GROUP_COUNT][d];
        thread->geometry[QUERY_GROUP_ID][d] = index % count;
        thread->geometry[QUERY_GROUP_START][d] =
            thread->launch->range->offset[d] + index % count * thread->launch->range->local[d];
        index /= count;
    }
}

void scheduler_resume_group(ThreadState *thread)
{
    thread->epoch[SPACE_GLOBAL] = thread->epoch[SPACE_LOCAL] = thread->expired_before[SPACE_LOCAL] =
        thread->last_barrier;
    thread_advance_epoch(thread);
    begin_turn(thread);
}

void scheduler_begin_group(ThreadState *thread, uint64_t index)
{
    scheduler_apply_fence(thread, FENCE_LOCAL | FENCE_GLOBAL);
    thread->group_index = index;
    begin_turn(thread);
    const GPtrArray *regions = thread->launch->regions;
    for (guint id = 1; id < regions->len && run_has_detectors(thread->run); id++) {
        Region *region = regions->pdata[id];
        if (region->space != SPACE_LOCAL)
            continue;
        // The bytes must not depend on which group this thread ran before.
        memset(region->bytes, 0, region->size);
        region_mark_uninitialized(region);
    }
    if (thread->block)
        scoped_order_begin_block(thread);
    else if (thread->launch->sync_graph)
        sync_graph_begin_group(thread);
    if (thread->run->trace)
        trace_begin_group(thread->run->trace, thread->run->address_map);
}

// Runs each work-item that is in `runnable_state`. Returns whether any is ready to run again.
static inline bool run_round(ThreadState *thread, bool from_start, WorkItemState runnable_state)
{
    bool any_ready = false;
    const size_t count = thread->launch->item_count;
    const KernelCode *code = thread->launch->code;
    const bool is_reversed = thread->run->reverse_schedule;
    Trace *trace = thread->run->trace;
    for (size_t turn = 0; turn < count; turn++) {
        const size_t index = is_reversed ? count - 1 - turn : turn;
        if (from_start || thread->items[index].state == runnable_state) {
            scheduler_run_item(thread, code, index, from_start);
            any_ready |= thread->items[index].state == ITEM_READY;
        }
        if (trace)
            trace_end_turn(trace, turn + 1 == count);
    }
    return any_ready;
}

// Returns NULL if every work-item has finished.
static const WorkItem *find_waiting_item(const ThreadState *thread)
{
    for (size_t i = 0; i < thread->launch->item_count; i++) {
        if (thread->items[i].state == ITEM_WAITING)
            return &thread->items[i];
    }
    return NULL;
}

static void pass_barrier(ThreadState *thread, unsigned flags)
{
    scheduler_apply_fence(thread, flags);
    if (thread->launch->sync_graph)
        sync_graph_add_barrier(thread, flags);
    if (thread->copies)
        copies_advance(thread);
}

void scheduler_run_group(ThreadState *thread, uint64_t index)
{
    scheduler_begin_group(thread, index);
    bool any_ready = run_round(thread, true, ITEM_READY);
    while (thread->launch->code->resume) {
        while (any_ready)
            any_ready = run_round(thread, false, ITEM_READY);
        // The optimizer can copy a barrier, and the sanitizer has checked the original.
        if (run_has_detectors(thread->run) && !divergence_check(thread))
            longjmp(thread->stop, 1);
        const WorkItem *waiting = find_waiting_item(thread);
        if (!waiting)
            break;
        pass_barrier(thread, waiting->fences);
        any_ready = run_round(thread, false, ITEM_WAITING);
    }
    if (thread->copies)
        copies_end_group(thread);
    if (thread->run->trace)
        trace_end_group(thread->run->trace);
}
