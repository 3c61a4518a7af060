#include "sanitizer/runtime/resident_blocks.h"
#include "model/counts.h"
#include "model/finding.h"
#include "sanitizer/runtime/block_scheduler.h"
#include "sanitizer/runtime/block_state.h"
#include "sanitizer/runtime/budget.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/scheduler.h"
#include "sanitizer/runtime/spin_waits.h"
#include "sanitizer/trace/trace.h"
#include "sanitizer/trace/trace_state.h"
#include "util/arithmetic.h"
#include "util/pages.h"

#include <inttypes.h>

#define GRID_BARRIER_ROUND_TRIPS 3 // a fence, an atomic and a poll

// The parts of the ThreadState, of the Trace and of the shared regions that belong to one block.
typedef struct {
    BlockStatus status;
    uint64_t index;
    WorkItem *items;
    BlockState *block;
    ShadowWord last_barrier;
    int64_t steps_left;
    int64_t used_steps;
    CriticalPath critical_path;
    GPtrArray *shared_regions; // of Region; they own the block's shared memory
} SuspendedBlock;

struct ResidentBlocks {
    ThreadState *thread;
    GroupSource *groups;
    GArray *reordered_indices; // if not NULL, it replaces `groups`, and is used from its end
    bool has_started_all;      // of the blocks that `groups` chooses
    uint64_t started_count;
    uint64_t finished_count;
    int64_t launch_steps;
    int64_t block_steps; // of the current block
    GQueue runnable;     // of SuspendedBlock
    GQueue at_grid_barrier;
};

static void suspended_block_free(const LaunchState *launch, SuspendedBlock *suspended)
{
    work_items_free(launch, suspended->items);
    block_state_free(suspended->block);
    g_ptr_array_unref(suspended->shared_regions);
    g_free(suspended);
}

ResidentBlocks *resident_blocks_new(ThreadState *thread, GroupSource *groups)
{
    ResidentBlocks *blocks = g_new(ResidentBlocks, 1);
    *blocks = (ResidentBlocks){.thread = thread, .groups = groups};
    return blocks;
}

void resident_blocks_free(ResidentBlocks *blocks)
{
    for (SuspendedBlock *suspended; (suspended = g_queue_pop_head(&blocks->runnable)) ||
                                    (suspended = g_queue_pop_head(&blocks->at_grid_barrier));)
        suspended_block_free(blocks->thread->launch, suspended);
    g_clear_pointer(&blocks->reordered_indices, g_array_unref);
    g_free(blocks);
}

static void exchange_contents(Region *live, Region *saved)
{
    SWAP(live->bytes, saved->bytes);
    SWAP(live->uninitialized, saved->uninitialized);
    SWAP(live->origin_site_ids, saved->origin_site_ids);
    SWAP(live->cells, saved->cells);
    SWAP(live->granule, saved->granule);
}

// Exchanges the current block with `other`.
static void exchange_blocks(ResidentBlocks *blocks, SuspendedBlock *other)
{
    ThreadState *thread = blocks->thread;
    SWAP(thread->group_index, other->index);
    SWAP(thread->items, other->items);
    SWAP(thread->block, other->block);
    SWAP(thread->last_barrier, other->last_barrier);
    SWAP(thread->group_steps_left, other->steps_left);
    SWAP(blocks->block_steps, other->used_steps);
    thread_clear_checked_windows(thread);
    if (thread->run->trace)
        SWAP(thread->run->trace->group, other->critical_path);
    const GPtrArray *regions = thread->launch->regions;
    for (guint id = 1, saved_count = 0; id < regions->len; id++) {
        Region *region = regions->pdata[id];
        if (region->space == SPACE_LOCAL)
            exchange_contents(region, other->shared_regions->pdata[saved_count++]);
    }
}

// Returns the storage for one more block.
static SuspendedBlock *suspended_block_new(const LaunchState *launch)
{
    SuspendedBlock *suspended = g_new(SuspendedBlock, 1);
    *suspended = (SuspendedBlock){
        .items = work_items_new(launch),
        .block = block_state_new(launch->item_count),
        .shared_regions = g_ptr_array_new_with_free_func(region_free),
    };
    for (guint id = 1; id < launch->regions->len; id++) {
        const Region *region = launch->regions->pdata[id];
        if (region->space != SPACE_LOCAL)
            continue;
        Region *saved = region_new(region->name, SPACE_LOCAL, region->size);
        saved->bytes = pages_new(region->size, false);
        g_ptr_array_add(suspended->shared_regions, saved);
    }
    return suspended;
}

// Makes `next` the current block, and leaves the previous one, which is in `status`, in `next`.
static void switch_block(ResidentBlocks *blocks, SuspendedBlock *next, BlockStatus status)
{
    ThreadState *thread = blocks->thread;
    exchange_blocks(blocks, next);
    next->status = status;
    if (status == BLOCK_FINISHED) {
        suspended_block_free(thread->launch, next);
    } else if (status == BLOCK_AT_GRID_BARRIER) {
        g_queue_push_tail(&blocks->at_grid_barrier, next);
    } else {
        g_queue_push_tail(&blocks->runnable, next);
        // An access from before the current turn can now be the block's own.
        thread->is_simple[SPACE_GLOBAL] = thread->is_simple[SPACE_LOCAL] = false;
        thread->max_peers[SPACE_GLOBAL] = thread->max_peers[SPACE_LOCAL] = MAX_SYNCHRONIZING_PEERS;
    }
}

static size_t count_suspended_blocks(const ResidentBlocks *blocks)
{
    return blocks->runnable.length + blocks->at_grid_barrier.length;
}

// An upper bound, since it ignores registers.
static size_t get_resident_limit(const LaunchState *launch)
{
    LaunchProfile shape = {.group_size = (double)launch->item_count};
    for (guint id = 1; id < launch->regions->len; id++) {
        const Region *region = launch->regions->pdata[id];
        shape.local_bytes += region->space == SPACE_LOCAL ? (double)region->size : 0;
    }
    // Compute capability 9.0, for runs that name no GPU.
    static const Gpu default_gpu = {.size = {.multiprocessors = 132,
                                             .warp = WARP_SIZE,
                                             .resident_items = 2048,
                                             .resident_groups = 32,
                                             .registers = 65536,
                                             .item_registers = 255,
                                             .local_bytes = 233472}};
    const Gpu *gpu = launch->run->gpu ? launch->run->gpu : &default_gpu;
    return (size_t)gpu->size.multiprocessors * launch_count_resident_groups(gpu, &shape, NULL);
}

// A GPU starts blocks in ascending order, and programs that wait for lower blocks rely on that. So
// the reverse schedule changes direction once a block waits.
static void reorder_remaining_blocks(ResidentBlocks *blocks)
{
    blocks->reordered_indices = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint64_t index; blocks->groups->get_next(blocks->groups, blocks->launch_steps, &index);)
        g_array_append_val(blocks->reordered_indices, index);
}

static bool take_next_index(ResidentBlocks *blocks, uint64_t *index)
{
    GArray *indices = blocks->reordered_indices;
    if (!indices)
        return blocks->groups->get_next(blocks->groups, blocks->launch_steps, index);
    if (indices->len == 0)
        return false;
    *index = g_array_index(indices, uint64_t, indices->len - 1);
    g_array_set_size(indices, indices->len - 1);
    return true;
}

// Starts a block unless none is left or the GPU is full. The current one is in `status`.
static bool start_block(ResidentBlocks *blocks, BlockStatus status)
{
    ThreadState *thread = blocks->thread;
    const bool suspends = status != BLOCK_FINISHED;
    if (blocks->has_started_all ||
        (suspends && count_suspended_blocks(blocks) + 1 >= get_resident_limit(thread->launch)))
        return false;
    if (status == BLOCK_STALLED && thread->run->reverse_schedule && !blocks->reordered_indices)
        reorder_remaining_blocks(blocks);
    uint64_t index;
    blocks->has_started_all = !take_next_index(blocks, &index);
    if (blocks->has_started_all)
        return false;
    if (suspends)
        switch_block(blocks, suspended_block_new(thread->launch), status);
    blocks->started_count++;
    blocks->block_steps = 0;
    budget_grant_group_steps(thread, blocks->launch_steps);
    scheduler_begin_group(thread, index);
    spin_record_progress(thread);
    return true;
}

static uint64_t count_unstarted_blocks(const ResidentBlocks *blocks)
{
    return range_get_group_count(blocks->thread->launch->range) - blocks->started_count;
}

// Whether blocks of the launch are outside the sample that runs.
static bool is_partial(const ResidentBlocks *blocks)
{
    return blocks->has_started_all && count_unstarted_blocks(blocks) > 0;
}

// For a wait on a block outside the sample. A profile continues without it. The detectors would
// report the consequences, so their sample ends, without a finding.
static void abandon_wait(ThreadState *thread)
{
    if (!thread->run->trace)
        longjmp(thread->stop, 1);
}

static void reject_grid_barrier(ThreadState *thread)
{
    const FindingKey key = {FINDING_LAUNCH_ERROR, .at = block_scheduler_find_barrier(thread)};
    Finding *finding = report_add(thread->run, key, "a grid's sync() needs a cooperative launch");
    finding->detail = g_strdup("In an ordinary launch, a GPU aborts the kernel here.");
    finding->hint = g_strdup("split the kernel into two launches at this point, or start it with "
                             "cudaLaunchCooperativeKernel()");
    longjmp(thread->stop, 1);
}

static void report_grid_divergence(const ResidentBlocks *blocks)
{
    ThreadState *thread = blocks->thread;
    const FindingKey key = {FINDING_BARRIER_DIVERGENCE, .at = block_scheduler_find_barrier(thread)};
    Finding *finding = report_add(
        thread->run, key, "only %zu of the grid's %" PRIu64 " blocks get here",
        count_suspended_blocks(blocks) + 1, range_get_group_count(thread->launch->range));
    finding->detail = g_strdup("A grid's sync() waits for every block, so a GPU would hang.");
    finding->hint =
        g_strdup("move it out of any if, loop or early return that depends on the block");
    longjmp(thread->stop, 1);
}

// Every block that has not finished, including the current one, waits at a grid barrier.
static void release_grid_barrier(ResidentBlocks *blocks)
{
    ThreadState *thread = blocks->thread;
    if (!is_partial(blocks) && (blocks->finished_count > 0 || count_unstarted_blocks(blocks) > 0))
        report_grid_divergence(blocks);
    if (is_partial(blocks))
        abandon_wait(thread);
    SWAP(blocks->runnable, blocks->at_grid_barrier);
    thread_advance_epoch(thread);
    thread->expired_before[SPACE_GLOBAL] = thread_get_epoch_start(thread);
    spin_record_progress(thread);
}

static BlockStatus resume_block(ResidentBlocks *blocks, GQueue *queue, BlockStatus status)
{
    SuspendedBlock *next = g_queue_pop_head(queue);
    const BlockStatus next_status = next->status;
    switch_block(blocks, next, status);
    scheduler_resume_group(blocks->thread);
    return next_status;
}

// Returns the status with which to continue the current block, which is stalled.
static BlockStatus handle_stall(ResidentBlocks *blocks, int64_t step_count)
{
    ThreadState *thread = blocks->thread;
    const size_t resident_count = count_suspended_blocks(blocks) + 1;
    spin_record_stalled_turn(thread, step_count);
    if (is_partial(blocks) && spin_has_run_all_blocks(thread, resident_count)) {
        abandon_wait(thread);
        return BLOCK_FINISHED;
    }
    if (spin_is_deadlocked(thread, resident_count)) {
        spin_report_deadlock(
            thread, resident_count,
            thread->launch->code->may_wait_for_groups ? count_unstarted_blocks(blocks) : 0);
        longjmp(thread->stop, 1);
    }
    return BLOCK_STALLED;
}

static BlockStatus run_turn(ResidentBlocks *blocks, BlockStatus status)
{
    ThreadState *thread = blocks->thread;
    Trace *trace = thread->run->trace;
    const int64_t steps_before = thread->group_steps_left;
    status = block_scheduler_run(thread, status);
    const int64_t step_count = steps_before - thread->group_steps_left;
    blocks->block_steps += step_count;
    blocks->launch_steps += step_count;
    StepUsage *usage = &thread->run->step_usage;
    usage->peak_group_steps = MAX(usage->peak_group_steps, blocks->block_steps);
    if (status == BLOCK_STALLED)
        status = handle_stall(blocks, step_count);
    if (status == BLOCK_AT_GRID_BARRIER && !thread->launch->is_cooperative)
        reject_grid_barrier(thread);
    blocks->finished_count += status == BLOCK_FINISHED;
    if (trace && status == BLOCK_AT_GRID_BARRIER)
        trace->group.memory_round_trips += GRID_BARRIER_ROUND_TRIPS;
    if (trace && status == BLOCK_FINISHED)
        trace_end_group(trace);
    return status;
}

// Chooses the block that follows the current one, which is in `status`, and returns its status.
// That is BLOCK_FINISHED at the end of the launch.
static BlockStatus select_block(ResidentBlocks *blocks, BlockStatus status)
{
    if (status == BLOCK_STALLED && !blocks->thread->launch->code->may_wait_for_groups)
        return status;
    if (start_block(blocks, status))
        return BLOCK_NEW;
    if (blocks->runnable.length > 0)
        return resume_block(blocks, &blocks->runnable, status);
    if (status == BLOCK_FINISHED && blocks->at_grid_barrier.length > 0)
        status = resume_block(blocks, &blocks->at_grid_barrier, status);
    if (status == BLOCK_AT_GRID_BARRIER)
        release_grid_barrier(blocks);
    return status;
}

void resident_blocks_run(ResidentBlocks *blocks)
{
    for (BlockStatus status = BLOCK_FINISHED;
         (status = select_block(blocks, status)) != BLOCK_FINISHED;)
        status = run_turn(blocks, status);
}
