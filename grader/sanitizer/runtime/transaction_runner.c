#include "sanitizer/runtime/transaction_runner.h"
#include "model/finding.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/atomics.h"
#include "sanitizer/runtime/group_runner.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/report.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/shared_region.h"
#include "sanitizer/runtime/transaction.h"
#include "util/arithmetic.h"
#include "util/pages.h"

// Each chunk is this part of one thread's share of the groups that remain. So threads work far
// apart in memory at first, and finish together.
#define CHUNK_DIVISOR 4
// A thread takes epochs in ranges. A group that needs more than half a range may abort.
#define EPOCH_RANGE ((uint32_t)1 << 19)
// A group that does not see an earlier group's write can loop until it has used this many steps,
// or this multiple of the most that a group has needed.
#define MIN_GROUP_STEPS ((int64_t)1 << 26)
#define GROUP_STEP_FACTOR 16
// How often a thread adds its steps to the total.
#define STEP_BATCH ((int64_t)1 << 20)
#define NO_POSITION UINT64_MAX

// What the threads share in addition to the Transaction.
typedef struct {
    Transaction transaction;
    const TransactionRequest *request;
    int64_t *group_steps; // by position
    _Atomic uint64_t next_position;
    _Atomic uint64_t next_epoch;
    _Atomic int64_t steps_left;         // of the launch's budget
    _Atomic int64_t printed_bytes_left; // before the output is truncated
    atomic_bool is_aborted;
} Work;

// The notes and the output of the consecutive groups from `position`.
typedef struct {
    uint64_t position;
    RunState *run;
} ChunkResult;

typedef struct {
    GroupSource source;
    Work *work;
    GThread *handle; // NULL for the calling thread
    const LaunchState *parent;
    unsigned index;
    LaunchState launch;
    ThreadState *thread; // NULL if the thread did not start

    bool is_in_chunk; // it then holds `cells_lock`
    uint64_t chunk_start;
    uint64_t chunk_end;
    uint64_t position;          // of the current group
    int64_t steps_before_group; // of this thread
    int64_t charged_steps;      // that it has subtracted from `Work.steps_left`
    uint64_t aborted_position;
    GArray *results; // of ChunkResult
} Runner;

static void copy_launch(Runner *runner)
{
    const LaunchState *parent = runner->parent;
    LaunchState *launch = &runner->launch;
    *launch = *parent;
    launch->groups = g_array_copy(parent->groups);
    launch->access_lists = access_list_pool_new();
    launch->regions = g_ptr_array_new();
    g_ptr_array_add(launch->regions, NULL);
    for (guint id = 1; id < parent->regions->len; id++)
        g_ptr_array_add(launch->regions, region_copy_for_thread(parent->regions->pdata[id]));

    RunState *run = launch->run = run_state_derive(parent->run, NULL);
    run->address_map = address_map_copy_for_thread(parent->run->address_map, run, launch->regions);
    run->range = parent->range;
    run->max_printed_bytes -= MIN(parent->run->printed->len, run->max_printed_bytes);
    const int64_t peak_steps = parent->run->step_usage.peak_group_steps;
    run->budget.group =
        MIN(run->budget.group, MAX(GROUP_STEP_FACTOR * peak_steps, MIN_GROUP_STEPS));
    run->budget.launch = INT64_MAX;
}

static void clear_runner(Runner *runner)
{
    for (guint i = 0; i < runner->results->len; i++)
        run_state_free(g_array_index(runner->results, ChunkResult, i).run);
    g_array_unref(runner->results);
    if (!runner->thread)
        return;
    LaunchState *launch = &runner->launch;
    thread_free(runner->thread);
    address_map_free(launch->run->address_map);
    run_state_free(launch->run);
    for (guint id = 1; id < launch->regions->len; id++)
        region_free_thread_copy(launch->regions->pdata[id]);
    g_ptr_array_unref(launch->regions);
    access_list_pool_free(launch->access_lists);
    g_array_unref(launch->groups);
}

static bool begin_chunk(Runner *runner)
{
    Work *work = runner->work;
    const uint64_t count = work->request->groups.count;
    runner->chunk_start = work->next_position;
    do {
        runner->chunk_end =
            runner->chunk_start + divide_up(count - runner->chunk_start,
                                            (uint64_t)CHUNK_DIVISOR * work->request->thread_count);
    } while (!atomic_compare_exchange_weak(&work->next_position, &runner->chunk_start,
                                           runner->chunk_end));
    runner->position = runner->chunk_start;
    runner->is_in_chunk = runner->chunk_start < count;
    if (runner->is_in_chunk)
        pthread_rwlock_rdlock(&work->transaction.cells_lock);
    thread_clear_checked_windows(runner->thread); // another thread may have replaced cells
    return runner->is_in_chunk;
}

static void end_chunk(Runner *runner)
{
    pthread_rwlock_unlock(&runner->work->transaction.cells_lock);
    runner->is_in_chunk = false;
    RunState *run = runner->launch.run;
    const int64_t printed_bytes = (int64_t)run->printed->len;
    if (printed_bytes > 0 && (runner->work->printed_bytes_left -= printed_bytes) <= 0)
        thread_abort_transaction(runner->thread);
    if (run->findings->len > 0 || printed_bytes > 0)
        g_array_append_val(runner->results,
                           ((ChunkResult){runner->chunk_start, run_state_take_output(run)}));
}

static void end_group(Runner *runner, int64_t step_count)
{
    Work *work = runner->work;
    work->group_steps[runner->position] = step_count - runner->steps_before_group;
    runner->steps_before_group = step_count;
    if (findings_have_error(runner->launch.run->findings))
        thread_abort_transaction(runner->thread);
    if (step_count - runner->charged_steps >= STEP_BATCH) {
        if ((work->steps_left -= step_count - runner->charged_steps) < 0)
            thread_abort_transaction(runner->thread);
        runner->charged_steps = step_count;
    }
    if (++runner->position == runner->chunk_end)
        end_chunk(runner);
}

static void reserve_epochs(const Runner *runner)
{
    ThreadState *thread = runner->thread;
    if (thread->end_epoch - thread->epoch_count >= EPOCH_RANGE / 2)
        return;
    const uint64_t first = atomic_fetch_add(&runner->work->next_epoch, EPOCH_RANGE);
    if (first + EPOCH_RANGE > FIRST_THREAD_LIST_EPOCH)
        thread_abort_transaction(thread);
    thread->epoch_count = (uint32_t)first;
    thread->end_epoch = (uint32_t)first + EPOCH_RANGE;
}

static bool get_next_group(GroupSource *source, int64_t step_count, uint64_t *index)
{
    Runner *runner = (Runner *)source;
    if (runner->is_in_chunk)
        end_group(runner, step_count);
    if (runner->work->is_aborted || (!runner->is_in_chunk && !begin_chunk(runner)))
        return false;
    reserve_epochs(runner);
    const GroupRange *groups = &runner->work->request->groups;
    *index = groups->first +
             (groups->is_reversed ? groups->count - 1 - runner->position : runner->position);
    return true;
}

static void *run_thread(void *data)
{
    Runner *runner = data;
    Transaction *transaction = &runner->work->transaction;
    pthread_rwlock_rdlock(&transaction->cells_lock);
    copy_launch(runner);
    pthread_rwlock_unlock(&transaction->cells_lock);
    ThreadState *thread = runner->thread = thread_new(&runner->launch);
    thread->transaction = transaction;
    thread->index = runner->index;
    thread->end_epoch = thread->epoch_count;
    if (group_runner_run(thread, &runner->source)) {
        atomics_flush_pending(thread);
    } else {
        runner->work->is_aborted = true;
        runner->aborted_position = runner->position;
    }
    if (runner->is_in_chunk)
        pthread_rwlock_unlock(&transaction->cells_lock);
    return NULL;
}

static void run_threads(Runner *runners, unsigned count)
{
    // A thread that cannot start leaves its share to the others.
    for (unsigned i = 1; i < count; i++)
        runners[i].handle = g_thread_try_new("groups", run_thread, &runners[i], NULL);
    run_thread(&runners[0]);
    for (unsigned i = 1; i < count; i++)
        g_clear_pointer(&runners[i].handle, g_thread_join);
}

// Whether the source would have chosen every group, and the launch's budget suffices.
static bool are_steps_within_limits(const RunState *run, const Work *work)
{
    const TransactionRequest *request = work->request;
    int64_t step_count = request->earlier_step_count;
    for (uint64_t position = 0; position < request->groups.count; position++) {
        step_count += work->group_steps[position];
        const double group_count = (double)(request->earlier_group_count + position + 1);
        if ((double)step_count > request->groups.max_mean_steps * group_count)
            return false;
    }
    return step_count <= run->budget.launch;
}

static int compare_positions(const void *left, const void *right)
{
    const uint64_t a = ((const ChunkResult *)left)->position;
    const uint64_t b = ((const ChunkResult *)right)->position;
    return (a > b) - (a < b);
}

// Adds the notes and the output of all chunks to `run`, in order. Returns false, and adds nothing,
// if they could differ from those of a serial run.
static bool merge_output(RunState *run, const Work *work, const Runner *runners, unsigned count)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(ChunkResult));
    for (unsigned i = 0; i < count; i++)
        g_array_append_vals(results, runners[i].results->data, runners[i].results->len);
    g_array_sort(results, compare_positions);
    g_autoptr(RunState) merged = run_state_derive(run, NULL);
    for (guint i = 0; i < results->len; i++) {
        if (!report_merge(merged, g_array_index(results, ChunkResult, i).run))
            return false;
    }
    // A race counts once for each cell, so its count depends on when the cells were split.
    for (guint i = 0; work->transaction.has_resized_cells && i < merged->findings->len; i++) {
        if (((const Finding *)merged->findings->pdata[i])->kind == FINDING_DATA_RACE)
            return false;
    }
    if (!report_merge(run, merged))
        return false;
    for (guint i = 0; i < results->len; i++) {
        const GString *printed = g_array_index(results, ChunkResult, i).run->printed;
        g_string_append_len(run->printed, printed->str, (gssize)printed->len);
    }
    return true;
}

static void commit_groups(ThreadState *thread, const Work *work, const Runner *runners,
                          unsigned count)
{
    const TransactionRequest *request = work->request;
    StepUsage *usage = &thread->run->step_usage;
    int64_t step_count = request->earlier_step_count;
    uint64_t index;
    for (uint64_t position = 0; request->source->get_next(request->source, step_count, &index);
         position++) {
        g_assert(position < request->groups.count);
        step_count += work->group_steps[position];
        usage->peak_group_steps = MAX(usage->peak_group_steps, work->group_steps[position]);
    }
    usage->parallel_group_count += request->groups.count;
    for (unsigned i = 0; i < count; i++) {
        if (!runners[i].thread)
            continue;
        thread_record_coverage(runners[i].thread);
        address_map_commit_thread_copy(runners[i].launch.run->address_map,
                                       thread->run->address_map);
    }
    thread->epoch_count = (uint32_t)work->next_epoch;
    if (work->transaction.has_access_lists)
        access_list_pool_mark_used(thread->launch->access_lists);
}

static bool is_writable_by_launch(const Mapping *mapping)
{
    return mapping->is_active && mapping->region->is_race_checked;
}

unsigned transaction_get_thread_limit(const LaunchState *launch)
{
    const GPtrArray *mappings = launch->run->address_map->mappings;
    size_t snapshot_bytes = 0;
    for (guint i = 0; i < mappings->len; i++) {
        const Mapping *mapping = mappings->pdata[i];
        snapshot_bytes += is_writable_by_launch(mapping) ? mapping->region->size : 0;
    }
    return parallelism_count_threads(&launch->run->parallelism, snapshot_bytes,
                                     thread_get_private_size(launch->code, launch->range) +
                                         launch->groups->len * sizeof(GroupStart));
}

// Returns the SharedRegions of the allocations that the launch may write.
static GPtrArray *share_regions(const AddressMap *map)
{
    GPtrArray *shared = g_ptr_array_new();
    for (guint i = 0; i < map->mappings->len; i++) {
        const Mapping *mapping = map->mappings->pdata[i];
        if (!is_writable_by_launch(mapping))
            continue;
        shared_region_begin(mapping->region);
        g_ptr_array_add(shared, mapping->region->shared);
    }
    return shared;
}

static void initialize_work(Work *work, const ThreadState *thread,
                            const TransactionRequest *request)
{
    const RunState *run = thread->run;
    const uint64_t first_epoch = (uint64_t)thread->epoch_count + 1;
    *work = (Work){
        .transaction = {first_epoch << SHADOW_EPOCH_SHIFT, thread->launch->access_lists},
        .request = request,
        .group_steps = pages_new(request->groups.count * sizeof(int64_t), false),
        .next_epoch = first_epoch,
        .steps_left = run->budget.launch - request->earlier_step_count,
        .printed_bytes_left = (int64_t)run->max_printed_bytes - (int64_t)run->printed->len,
    };
    // With the default, a writer would wait until no groups are left.
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&work->transaction.cells_lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
}

bool transaction_run(ThreadState *thread, const TransactionRequest *request,
                     uint64_t *aborted_position)
{
    Work work;
    initialize_work(&work, thread, request);
    g_autoptr(GPtrArray) shared = share_regions(thread->run->address_map);
    const unsigned count = request->thread_count;
    g_autofree Runner *runners = g_new(Runner, count);
    for (unsigned i = 0; i < count; i++)
        runners[i] = (Runner){{get_next_group},
                              &work,
                              .parent = thread->launch,
                              .index = i,
                              .aborted_position = NO_POSITION,
                              .results = g_array_new(FALSE, FALSE, sizeof(ChunkResult))};
    run_threads(runners, count);

    const bool commits = !work.is_aborted && are_steps_within_limits(thread->run, &work) &&
                         merge_output(thread->run, &work, runners, count);
    if (commits)
        commit_groups(thread, &work, runners, count);
    *aborted_position = request->groups.count;
    for (unsigned i = 0; i < count; i++) {
        *aborted_position = MIN(*aborted_position, runners[i].aborted_position);
        clear_runner(&runners[i]);
    }
    for (guint i = 0; i < shared->len; i++) {
        if (commits)
            shared_region_commit(shared->pdata[i]);
        else
            shared_region_roll_back(shared->pdata[i], work.transaction.first_record);
    }
    thread_clear_checked_windows(thread);
    pthread_rwlock_destroy(&work.transaction.cells_lock);
    pages_free(work.group_steps, request->groups.count * sizeof(int64_t));
    return commits;
}
