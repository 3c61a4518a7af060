#include "sanitizer/worker/unchecked_launch.h"
#include "model/finding.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/heap.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/worker/sample.h"

#include <stdatomic.h>

#define CHUNKS_PER_THREAD 64
#define NO_GROUP UINT64_MAX

typedef struct {
    const KernelCode *code;
    const LaunchRequest *request;
    UncheckedGroups groups;
    uint64_t chunk_size;
    _Atomic uint64_t next_chunk; // the index of its first group
    atomic_bool is_stopped;
} SharedWork;

typedef struct {
    GroupSource source;
    SharedWork *work;
    RunState *run;
    GThread *thread; // NULL for the calling thread
    uint64_t next_group;
    uint64_t chunk_end;
    uint64_t current_group;
    uint64_t faulty_group; // the first that had a finding
} GroupRunner;

static bool is_excluded(const UncheckedGroups *groups, uint64_t index)
{
    for (guint i = 0; groups->excluded && i < groups->excluded->len; i++) {
        if (g_array_index(groups->excluded, uint64_t, i) == index)
            return true;
    }
    return false;
}

static bool get_next_group(GroupSource *source, int64_t, uint64_t *index)
{
    GroupRunner *runner = (GroupRunner *)source;
    SharedWork *work = runner->work;
    if (runner->faulty_group == NO_GROUP && runner->run->findings->len > 0)
        runner->faulty_group = runner->current_group;
    do {
        if (runner->next_group == runner->chunk_end) {
            runner->next_group = atomic_fetch_add(&work->next_chunk, work->chunk_size);
            runner->chunk_end = runner->next_group + work->chunk_size;
        }
        *index = runner->current_group = runner->next_group++;
    } while (is_excluded(&work->groups, *index));
    return *index < work->groups.end && !work->is_stopped;
}

static void *run_groups(void *data)
{
    GroupRunner *runner = data;
    if (!launch_run(runner->run, runner->work->code, runner->work->request, &runner->source))
        runner->work->is_stopped = true;
    return NULL;
}

static RunState *derive_unchecked_run(const RunState *run, const LaunchRequest *request,
                                      AddressMap *address_map)
{
    RunState *unchecked = run_state_derive(run, address_map);
    unchecked->is_unchecked = true;
    // Lanes would give a racy kernel another output than the checked build does.
    const bool can_widen = !run_tolerates(run, FINDING_DATA_RACE);
    for (size_t d = 0; can_widen && d < G_N_ELEMENTS(unchecked->lane_counts); d++) {
        const size_t size = request->range->local[d];
        unchecked->lane_counts[d] = size % MAX_LANE_COUNT == 0   ? MAX_LANE_COUNT
                                    : size % MIN_LANE_COUNT == 0 ? MIN_LANE_COUNT
                                                                 : 0;
    }
    unchecked->max_printed_bytes -= MIN(run->printed->len, run->max_printed_bytes);
    return unchecked;
}

static const KernelCode *get_unchecked_code(LoadedProgram *program, const RunState *run,
                                            const LaunchRequest *request)
{
    g_autoptr(RunState) unchecked = derive_unchecked_run(run, request, NULL);
    return loaded_program_get_code(program, unchecked, request->kernel, NULL);
}

bool unchecked_launch_is_possible(LoadedProgram *program, const RunState *run,
                                  const LaunchRequest *request)
{
    const KernelCode *code = get_unchecked_code(program, run, request);
    // A block that is suspended has its shared memory moved, which an AccessWindow would not
    // notice.
    return code && !code->may_wait_for_groups;
}

// Which bytes the unchecked groups wrote is unknown, so all but the uninitialized values that the
// checked groups of this launch stored count as initialized.
static void mark_written_allocations(const AddressMap *map)
{
    for (guint i = 0; i < map->mappings->len; i++) {
        const Mapping *mapping = map->mappings->pdata[i];
        const Region *region = mapping->allocation->region;
        if (!mapping->is_written)
            continue;
        if (!region->has_new_uninitialized || !region->origin_site_ids) {
            allocation_drop_shadow(mapping->allocation);
            continue;
        }
        for (uint64_t offset = 0; offset < region->size; offset++) {
            if (!region->origin_site_ids[offset])
                region->uninitialized[offset] = 0;
        }
    }
}

static void merge_findings(RunState *run, const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        bool is_known = false;
        for (guint j = 0; j < run->findings->len; j++) {
            const Finding *known = run->findings->pdata[j];
            is_known |= known->kind == finding->kind && known->is_note == finding->is_note &&
                        known->at.line == finding->at.line;
        }
        if (!is_known)
            findings_add_copy(run->findings, finding);
    }
}

// Repeats the group on a copy of memory. Returns whether the detectors found an error.
static bool explain_fault(LoadedProgram *program, RunState *run, const LaunchRequest *request,
                          uint64_t index)
{
    g_autoptr(AddressMap) address_map =
        address_map_new(run->address_map->heap, ADDRESS_MAP_ISOLATED, run->address_map->file);
    g_autoptr(RunState) checked = run_state_derive(run, address_map);
    const KernelCode *code = loaded_program_get_code(program, checked, request->kernel, NULL);
    GroupList group = group_list_from_indices(&index, 1);
    if (code)
        launch_run(checked, code, request, &group.source);
    if (!findings_have_error(checked->findings))
        return false;
    merge_findings(run, checked->findings);
    return true;
}

static void collect_results(LoadedProgram *program, RunState *run, const LaunchRequest *request,
                            const GroupRunner *runners, unsigned count)
{
    const GroupRunner *first_faulty = &runners[0];
    for (unsigned i = 0; i < count; i++) {
        const RunState *unchecked = runners[i].run;
        mark_written_allocations(unchecked->address_map);
        g_string_append_len(run->printed, unchecked->printed->str, (gssize)unchecked->printed->len);
        run->has_failed_assertion |= unchecked->has_failed_assertion;
        if (runners[i].faulty_group < first_faulty->faulty_group)
            first_faulty = &runners[i];
    }
    const bool is_explained = first_faulty->faulty_group != NO_GROUP &&
                              explain_fault(program, run, request, first_faulty->faulty_group);
    if (!is_explained)
        merge_findings(run, first_faulty->run->findings);
    for (unsigned i = 0; i < count && runners[i].work->is_stopped; i++)
        merge_findings(run, runners[i].run->findings);
}

bool unchecked_launch_run(LoadedProgram *program, RunState *run, const LaunchRequest *request,
                          UncheckedGroups groups)
{
    const KernelCode *code = get_unchecked_code(program, run, request);
    // The result of a kernel with a race would depend on the timing of the threads.
    const bool is_serial = code->needs_group_order || groups.is_small || run->findings->len > 0 ||
                           run_tolerates(run, FINDING_DATA_RACE);
    const uint64_t group_count = MAX(groups.end - groups.first, 1);
    const unsigned max_count = parallelism_count_threads(
        &run->parallelism, 0, thread_get_private_size(code, request->range));
    const unsigned count = is_serial ? 1 : (unsigned)MIN(max_count, group_count);
    SharedWork work = {code, request, groups, MAX(group_count / count / CHUNKS_PER_THREAD, 1),
                       groups.first};
    g_autofree GroupRunner *runners = g_new(GroupRunner, count);
    for (unsigned i = 0; i < count; i++) {
        AddressMap *map = address_map_new(run->address_map->heap, ADDRESS_MAP_SHADOWLESS, -1);
        runners[i] = (GroupRunner){{get_next_group},
                                   &work,
                                   derive_unchecked_run(run, request, map),
                                   .faulty_group = NO_GROUP};
        // A thread that cannot start leaves its share to the others.
        if (i > 0)
            runners[i].thread = g_thread_try_new("groups", run_groups, &runners[i], NULL);
    }
    run_groups(&runners[0]);
    for (unsigned i = 1; i < count; i++)
        g_clear_pointer(&runners[i].thread, g_thread_join);
    collect_results(program, run, request, runners, count);
    for (unsigned i = 0; i < count; i++) {
        address_map_free(runners[i].run->address_map);
        run_state_free(runners[i].run);
    }
    return !work.is_stopped;
}
