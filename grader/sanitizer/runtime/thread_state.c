#include "sanitizer/runtime/thread_state.h"
#include "model/finding.h"
#include "model/plan.h"
#include "sanitizer/runtime/compiled_unit.h"
#include "sanitizer/runtime/copy_queue.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "util/pages.h"

#include <setjmp.h>

static void set_geometry(ThreadState *thread, const Range *range)
{
    for (unsigned d = 0; d < 4; d++) {
        thread->geometry[QUERY_GLOBAL_SIZE][d] = d < 3 ? range->global[d] : 1;
        thread->geometry[QUERY_LOCAL_SIZE][d] = d < 3 ? range->local[d] : 1;
        thread->geometry[QUERY_GROUP_COUNT][d] = d < 3 ? range->global[d] / range->local[d] : 1;
        thread->geometry[QUERY_GLOBAL_OFFSET][d] = d < 3 ? range->offset[d] : 0;
    }
    thread->geometry[QUERY_DIMENSIONS][0] = range->dimensions;
}

// Work-items that never suspend run one after another, so they can use the same private memory.
size_t thread_get_private_size(const KernelCode *code, const Range *range)
{
    const size_t item_count = code->resume ? range_get_group_size(range) / code->lane_count : 1;
    return 2 * code->private_bytes * item_count;
}

WorkItem *work_items_new(const LaunchState *launch)
{
    const size_t *local = launch->range->local;
    const size_t stride = launch->code->resume ? 2 * launch->code->private_bytes : 0;
    uint8_t *memory = pages_new(thread_get_private_size(launch->code, launch->range), false);
    WorkItem *items = g_new(WorkItem, launch->item_count);
    size_t steps[] = {1, 1};
    steps[launch->code->lane_dimension] = launch->code->lane_count;
    size_t index = 0;
    for (size_t z = 0; z < local[2]; z++) {
        for (size_t y = 0; y < local[1]; y += steps[1]) {
            for (size_t x = 0; x < local[0]; x += steps[0], index++)
                items[index] =
                    (WorkItem){.local_id = {x, y, z}, .private_memory = memory + stride * index};
        }
    }
    return items;
}

void work_items_free(const LaunchState *launch, WorkItem *items)
{
    for (size_t i = 0; i < launch->item_count; i++)
        g_aligned_free(items[i].frame);
    pages_free(items[0].private_memory, thread_get_private_size(launch->code, launch->range));
    g_free(items);
}

ThreadState *thread_new(const LaunchState *launch)
{
    // A work-item's index is its id in a ShadowWord.
    g_assert(launch->item_count > 0 && launch->item_count <= FIRST_COPY_ITEM);
    const CompiledUnit *compiled = launch->run->compiled;
    ThreadState *thread =
        g_malloc0(sizeof(ThreadState) + (compiled->unit->lines->len + 1) * sizeof(bool));
    thread->launch = launch;
    thread->run = launch->run;
    thread->sites = (Site *const *)compiled->sites->pdata;
    thread->regions = launch->run->address_map->table;
    thread->epoch_count = launch->first_epoch;
    thread->end_epoch = UINT32_MAX;
    thread->arguments = launch->arguments;
    thread->items = work_items_new(launch);
    if (run_get_language(launch->run) == LANGUAGE_CUDA)
        thread->block = block_state_new(launch->item_count);
    thread->copies = launch->code->has_copies ? copies_new() : NULL;
    thread->windows = g_new0(AccessWindow, launch->code->window_count);
    thread->checked_windows = g_new0(CheckedWindow, launch->code->checked_window_count);
    thread->print_values = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    set_geometry(thread, launch->range);
    return thread;
}

void thread_record_coverage(const ThreadState *thread)
{
    const CompiledUnit *compiled = thread->run->compiled;
    for (guint line = 1; line <= compiled->unit->lines->len; line++) {
        if (thread->executed_lines[line])
            compiled->line_states[line] = LINE_RAN;
    }
}

void thread_free(ThreadState *thread)
{
    work_items_free(thread->launch, thread->items);
    g_clear_pointer(&thread->block, block_state_free);
    g_clear_pointer(&thread->copies, copies_free);
    g_free(thread->windows);
    g_free(thread->checked_windows);
    g_free(thread->pending_atomics);
    g_array_unref(thread->print_values);
    g_free(thread);
}

void thread_clear_checked_windows(const ThreadState *thread)
{
    for (size_t i = 0; i < thread->launch->code->checked_window_count; i++)
        thread->checked_windows[i].limit = thread->checked_windows[i].inline_limit = 0;
}

void thread_advance_epoch(ThreadState *thread)
{
    if (++thread->epoch_count == thread->end_epoch) {
        findings_add(thread->run->findings, FINDING_UNSUPPORTED,
                     "the sanitizer cannot follow more than 4 billion barriers in one launch");
        longjmp(thread->stop, 1);
    }
    thread->shadow_bits = thread_get_epoch_start(thread) | (uint32_t)thread->shadow_bits;
}
