#include "sanitizer/runtime/launch.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/program.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/arguments.h"
#include "sanitizer/runtime/heap.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/parallel_groups.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/sync_graph.h"
#include "sanitizer/runtime/thread_state.h"
#include "util/arithmetic.h"
#include "util/pages.h"

#define MAX_GROUP_GIB 1

static bool check_memory_limit(const LaunchState *state)
{
    uint64_t bytes = thread_get_private_size(state->code, state->range);
    for (guint id = 1; id < state->regions->len; id++) {
        const Region *region = state->regions->pdata[id];
        if (region->space == SPACE_LOCAL)
            bytes += region->size;
    }
    const bool fits = bytes <= MAX_GROUP_GIB * GIB;
    if (!fits)
        findings_add(state->run->findings, FINDING_LIMIT,
                     report_expand_terms(
                         state->run,
                         "a {work-group} needs more than %d GiB of {local} and {private} memory"),
                     MAX_GROUP_GIB);
    return fits;
}

static void allocate_local_memory(const LaunchState *state)
{
    for (guint id = 1; id < state->regions->len; id++) {
        Region *region = state->regions->pdata[id];
        if (region->space != SPACE_LOCAL)
            continue;
        if (!region->bytes)
            region->bytes = pages_new(region->size, false);
        region->is_race_checked =
            run_has_detectors(state->run) || state->run->tests_local_dependence;
    }
}

static bool execute_launch(LaunchState *state, GroupSource *groups)
{
    const KernelCode *code = state->code;
    const bool has_detectors = run_has_detectors(state->run);
    // A CUDA barrier releases nothing to other blocks.
    const bool can_release =
        code->has_fence || (code->has_barrier && run_get_language(state->run) == LANGUAGE_OPENCL);
    const bool can_synchronize = has_detectors && code->reads_atomics && can_release;
    Heap *heap = state->run->address_map->heap;
    allocate_local_memory(state);
    state->first_epoch = has_detectors ? heap_begin_epochs(heap) : 0;
    state->sync_graph = can_synchronize ? sync_graph_new() : NULL;
    state->groups = g_array_new(FALSE, FALSE, sizeof(GroupStart));

    ThreadState *thread = thread_new(state);
    const bool finished = parallel_groups_run(thread, groups);
    if (has_detectors)
        heap->epoch_count = thread->epoch_count;
    thread_record_coverage(thread);
    thread_free(thread);

    for (guint id = 1; id < state->regions->len; id++) {
        Region *region = state->regions->pdata[id];
        if (region->cells)
            region_free_shadow(region);
    }
    g_clear_pointer(&state->groups, g_array_unref);
    g_clear_pointer(&state->sync_graph, sync_graph_free);
    return finished;
}

// A local variable is copied if the launch sets its size, or if other threads may be using it.
static void add_variables(const LaunchState *state, const LaunchRequest *request, GPtrArray *owned)
{
    for (guint i = 0; i < state->code->variables->len; i++) {
        Region *region = state->code->variables->pdata[i];
        if (region->space == SPACE_LOCAL && (region->is_dynamic || state->run->is_unchecked)) {
            region = region_copy_description(region);
            region->size = region->is_dynamic ? request->dynamic_local_bytes : region->size;
            g_ptr_array_add(owned, region);
        }
        g_ptr_array_add(state->regions, region);
    }
}

bool launch_run(RunState *run, const KernelCode *code, const LaunchRequest *request,
                GroupSource *groups)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(region_free);
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    g_ptr_array_add(regions, NULL);
    LaunchState state = {
        .run = run,
        .code = code,
        .request = request,
        .range = request->range,
        .item_count = range_get_group_size(request->range) / code->lane_count,
        .is_sample = groups->is_sparse,
        .is_cooperative = request->is_cooperative,
        .regions = regions,
        .access_lists = access_list_pool_new(),
    };
    run->range = state.range;
    add_variables(&state, request, owned);
    address_map_begin_launch(run->address_map, run, regions, run_has_detectors(run));
    arguments_bind(&state, request, owned);
    address_map_publish_regions(run->address_map);
    const bool finished = check_memory_limit(&state) && execute_launch(&state, groups);
    address_map_end_launch(run->address_map, access_list_pool_is_unused(state.access_lists));
    access_list_pool_free(state.access_lists);
    g_free(state.arguments);
    return finished;
}
