#include "sanitizer/runtime/parallel_groups.h"
#include "model/finding.h"
#include "sanitizer/runtime/group_runner.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/transaction_runner.h"

// A transaction often aborts for something that happens once, such as the first access to a buffer.
#define MAX_ATTEMPTS 3
// The first groups use this part of one thread's minimum steps, to predict the others.
#define PREDICTION_DIVISOR 8

// Passes on the groups of `inner`, until a transaction has run all that remain.
typedef struct {
    GroupSource source;
    GroupSource *inner;
    ThreadState *thread;
    uint64_t started_count;
    uint64_t next_attempt; // the lowest `started_count` for a transaction
    unsigned attempt_count;
} ParallelSource;

static bool is_transaction_supported(const LaunchState *launch)
{
    const RunState *run = launch->run;
    const KernelCode *code = launch->code;
    return run->parallelism.thread_count > 1 && run_has_detectors(run) &&
           !run->address_map->records_accesses && !launch->sync_graph && !code->is_serial &&
           !code->may_wait_for_groups && !code->has_polls && !code->has_copies &&
           !code->scoped_fences && !code->has_block_scope;
}

// Returns how many threads the groups of `rest` are expected to keep busy.
static unsigned count_useful_threads(const ParallelSource *source, const GroupRange *rest,
                                     int64_t step_count)
{
    const RunState *run = source->thread->run;
    const double mean_steps = (double)step_count / (double)MAX(source->started_count, 1);
    const double expected_steps = mean_steps * (double)rest->count;
    if (expected_steps > (double)(run->budget.launch - step_count) ||
        mean_steps > rest->max_mean_steps)
        return 1;
    const unsigned limit = (unsigned)MIN(run->parallelism.thread_count, rest->count);
    return expected_steps >= (double)limit * (double)run->parallelism.min_thread_steps
               ? limit
               : (unsigned)(expected_steps / (double)run->parallelism.min_thread_steps);
}

// Returns whether a transaction has run all remaining groups.
static bool try_transaction(ParallelSource *source, int64_t step_count)
{
    const RunState *run = source->thread->run;
    GroupRange rest;
    if (source->attempt_count == MAX_ATTEMPTS || source->started_count < source->next_attempt ||
        step_count < run->parallelism.min_thread_steps / PREDICTION_DIVISOR ||
        !source->inner->peek_rest(source->inner, &rest))
        return false;
    const unsigned useful_count = count_useful_threads(source, &rest, step_count);
    if (useful_count < 2 || findings_have_error(run->findings))
        return false;
    const unsigned max_count = transaction_get_thread_limit(source->thread->launch);
    if (max_count < 2) {
        source->attempt_count = MAX_ATTEMPTS; // the memory that threads need can only grow
        return false;
    }
    const unsigned thread_count = MIN(useful_count, max_count);
    const TransactionRequest request = {source->inner, rest, thread_count, source->started_count,
                                        step_count};
    uint64_t aborted_position;
    if (transaction_run(source->thread, &request, &aborted_position))
        return true;
    source->attempt_count++;
    source->next_attempt = source->started_count + aborted_position + 1;
    return false;
}

static bool get_next_group(GroupSource *base, int64_t step_count, uint64_t *index)
{
    ParallelSource *source = (ParallelSource *)base;
    if (try_transaction(source, step_count))
        return false;
    source->started_count++;
    return source->inner->get_next(source->inner, step_count, index);
}

bool parallel_groups_run(ThreadState *thread, GroupSource *groups)
{
    ParallelSource source = {{get_next_group}, groups, thread};
    const bool may_use_threads = groups->peek_rest && is_transaction_supported(thread->launch);
    return group_runner_run(thread, may_use_threads ? &source.source : groups);
}
