#include "session/scheduler.h"
#include "session/command_types.h"
#include "session/event.h"
#include "session/event_state.h"
#include "session/execute.h"
#include "session/launch_recorder.h"
#include "session/order.h"
#include "session/profiler.h"
#include "session/races.h"
#include "session/state.h"
#include "session/timeline.h"
#include "session/watches.h"
#include "util/arithmetic.h"

#include <math.h>

#define MAX_PENDING_COMMANDS 4096
#define MAX_PENDING_BYTES (512 * MIB)

static int compare_events(const void *left, const void *right)
{
    const uint32_t a = ((const Event *)left)->info.epoch.sequence;
    const uint32_t b = ((const Event *)right)->info.epoch.sequence;
    return (a > b) - (a < b);
}

void scheduler_init(Scheduler *scheduler)
{
    *scheduler =
        (Scheduler){.ready = g_tree_new(compare_events), .runnable = g_tree_new(compare_events)};
}

static void discard_events(GQueue *events)
{
    while (!g_queue_is_empty(events)) {
        g_autoptr(Event) event = g_queue_pop_head_link(events)->data;
        event->state = EVENT_FAILED;
        event_release_work(event);
    }
}

void scheduler_clear(Scheduler *scheduler)
{
    discard_events(&scheduler->pending);
    discard_events(&scheduler->user_events);
    g_tree_unref(scheduler->ready);
    g_tree_unref(scheduler->runnable);
}

static bool is_user_event(const Event *event)
{
    return event->info.epoch.sequence == 0;
}

static void inherit_from(Event *event, const Event *predecessor, bool propagates_failure)
{
    vector_clock_join(&event->clock, &predecessor->clock);
    event->times.start = fmax(event->times.start, predecessor->times.end);
    // After the program's end an upload fails, and later launches would lack their input.
    if (predecessor->state == EVENT_FAILED &&
        (propagates_failure || event->session->has_program_ended))
        event->work->must_fail = true;
}

void scheduler_add_dependency(Event *event, Event *predecessor, bool propagates_failure)
{
    inherit_from(event, predecessor, propagates_failure);
    EventWork *work = predecessor->work;
    if (!work)
        return;
    const Successor successor = {event, propagates_failure};
    g_array_append_val(work->successors, successor);
    g_ptr_array_add(event->work->predecessors, event_ref(predecessor));
    event->work->incomplete_predecessor_count++;
    event->work->is_gated |=
        work->is_gated || work->command.kind == COMMAND_HOST_FUNCTION || is_user_event(predecessor);
}

static void mark_ready(Scheduler *scheduler, Event *event)
{
    g_tree_insert(scheduler->ready, event, event);
    if (event->work->is_needed)
        g_tree_insert(scheduler->runnable, event, event);
}

void scheduler_submit(SessionState *state, Event *event, unsigned preferred_chain)
{
    Scheduler *scheduler = &state->scheduler;
    EventWork *work = event_ref(event)->work;
    vector_clock_join(&event->clock, &scheduler->host_clock);
    event->info.epoch = chains_append(&scheduler->chains, &event->clock, preferred_chain);
    event->times.queued = scheduler->host_seconds;
    event->times.start = fmax(event->times.start, scheduler->host_seconds);
    g_queue_push_tail_link(&scheduler->pending, &work->link);
    if (command_accesses_memory(&work->command))
        g_queue_push_tail_link(&scheduler->pending_accesses[event->info.epoch.chain],
                               &work->access_link);
    scheduler->pending_launch_count += work->command.kind == COMMAND_LAUNCH;
    scheduler->captured_bytes += work->captured ? g_bytes_get_size(work->captured) : 0;
    if (work->incomplete_predecessor_count == 0)
        mark_ready(scheduler, event);
}

static void remove_pending(Scheduler *scheduler, Event *event)
{
    EventWork *work = event->work;
    g_queue_unlink(is_user_event(event) ? &scheduler->user_events : &scheduler->pending,
                   &work->link);
    if (command_accesses_memory(&work->command))
        g_queue_unlink(&scheduler->pending_accesses[event->info.epoch.chain], &work->access_link);
    scheduler->pending_launch_count -= work->command.kind == COMMAND_LAUNCH;
    scheduler->captured_bytes -= work->captured ? g_bytes_get_size(work->captured) : 0;
}

void scheduler_complete(SessionState *state, Event *event, bool has_failed)
{
    Scheduler *scheduler = &state->scheduler;
    event->state = has_failed ? EVENT_FAILED : EVENT_COMPLETE;
    remove_pending(scheduler, event);
    vector_clock_join(&scheduler->completed_clock, &event->clock);
    scheduler->completed_seconds = fmax(scheduler->completed_seconds, event->times.end);
    const GArray *successors = event->work->successors;
    for (guint i = 0; i < successors->len; i++) {
        const Successor *successor = &g_array_index(successors, Successor, i);
        inherit_from(successor->event, event, successor->propagates_failure);
        if (--successor->event->work->incomplete_predecessor_count == 0)
            mark_ready(scheduler, successor->event);
    }
    event_release_work(event);
    event_unref(event);
}

void scheduler_synchronize_host(SessionState *state, const VectorClock *clock, double seconds)
{
    Scheduler *scheduler = &state->scheduler;
    vector_clock_join(&scheduler->host_clock, clock);
    scheduler->host_seconds = fmax(scheduler->host_seconds, seconds);
    watches_release(&state->watches, &scheduler->host_clock);
    if (scheduler->pending_launch_count == 0)
        watches_remove_coarse(&state->watches);
    if (g_queue_is_empty(&scheduler->pending) &&
        !access_history_has_concurrent(&state->history, &scheduler->host_clock))
        access_history_clear(&state->history);
}

// Whether another command that accesses memory is neither before nor after `event`.
static bool has_concurrent_command(const SessionState *state, const Event *event)
{
    const Scheduler *scheduler = &state->scheduler;
    for (unsigned chain = 0; chain < scheduler->chains.chain_count; chain++) {
        const GList *first = scheduler->pending_accesses[chain].head;
        if (first &&
            !vector_clock_includes(&((const Event *)first->data)->clock, event->info.epoch))
            return true;
    }
    return access_history_has_concurrent(&state->history, &event->clock);
}

// Performs the command of `event`, and sets its times.
static Execution execute_event(SessionState *state, Event *event, bool records_accesses)
{
    const Command *command = &event->work->command;
    LaunchRecorder *recorder = command->kind == COMMAND_LAUNCH ? state->recorder : NULL;
    if (recorder)
        launch_recorder_begin_launch(recorder, &command->launch);
    if (state->profiler)
        profiler_begin_command(state->profiler, command);
    Execution execution = execute_command(state, command, event->work->captured, records_accesses);
    if (recorder)
        launch_recorder_end_launch(recorder);
    if (execution.has_failed)
        return execution;
    if (state->profiler)
        profiler_end_command(state->profiler, command, &execution);
    if (command->kind != COMMAND_PREFETCH || execution.seconds > 0)
        event->times.start = timeline_reserve(&state->engines[execution.engine], event->times.start,
                                              execution.seconds);
    event->times.end = event->times.start + execution.seconds;
    if (state->profiler)
        profiler_record_start(state->profiler, event->times.start);
    return execution;
}

// If `sets_watches`, the bytes that a launch accesses are watched until the host waits for it.
static void run_event(SessionState *state, Event *event, bool sets_watches)
{
    EventWork *work = event->work;
    g_tree_remove(state->scheduler.ready, event);
    g_tree_remove(state->scheduler.runnable, event);
    event->times.end = event->times.start;
    if (work->command.kind == COMMAND_HOST_FUNCTION && !work->must_fail) {
        event->state = EVENT_RUNNING;
        scheduler_synchronize_host(state, &event->clock, 0);
        return;
    }
    if (work->must_fail || !command_accesses_memory(&work->command)) {
        if (work->command.kind == COMMAND_PREFETCH && !work->must_fail)
            execute_event(state, event, false);
        scheduler_complete(state, event, work->must_fail);
        return;
    }
    const Execution execution = execute_event(state, event,
                                              sets_watches || work->command.records_accesses ||
                                                  has_concurrent_command(state, event));
    g_autoptr(GArray) ranges = execution.ranges;
    if (ranges && work->command.records_accesses)
        event->accesses = g_array_ref(ranges);
    // An upload that the program never waited for fails after its end, but can still be in a race.
    if (!execution.has_failed || ranges)
        access_history_add(&state->history, &event->info, &event->clock, ranges, state->findings);
    if (sets_watches && ranges && work->command.kind == COMMAND_LAUNCH &&
        !work->command.launch.synchronizes_with_host)
        watches_add_ranges(&state->watches, &event->info, ranges);
    scheduler_complete(state, event, execution.has_failed);
}

static Event *get_oldest(GTree *events)
{
    GTreeNode *node = g_tree_node_first(events);
    return node ? g_tree_node_key(node) : NULL;
}

void scheduler_mark_needed(Scheduler *scheduler, Event *event)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_ptr_array_add(stack, event);
    while (stack->len > 0) {
        Event *next = g_ptr_array_steal_index(stack, stack->len - 1);
        if (!next->work || next->work->is_needed)
            continue;
        next->work->is_needed = true;
        if (g_tree_lookup(scheduler->ready, next))
            g_tree_insert(scheduler->runnable, next, next);
        g_ptr_array_extend(stack, next->work->predecessors, NULL, NULL);
    }
}

void scheduler_run_needed(SessionState *state)
{
    for (Event *event; (event = get_oldest(state->scheduler.runnable));)
        run_event(state, event, false);
}

void scheduler_run_all(SessionState *state)
{
    for (Event *event; (event = get_oldest(state->scheduler.ready));)
        run_event(state, event, false);
}

void scheduler_refine_watches(SessionState *state)
{
    Scheduler *scheduler = &state->scheduler;
    watches_remove_coarse(&state->watches);
    for (Event *event;
         scheduler->pending_launch_count > 0 && (event = get_oldest(scheduler->ready));)
        run_event(state, event, true);
}

void scheduler_limit_pending(SessionState *state)
{
    Scheduler *scheduler = &state->scheduler;
    for (Event *event;
         (scheduler->pending.length > MAX_PENDING_COMMANDS ||
          scheduler->captured_bytes + state->allocations.retained_bytes > MAX_PENDING_BYTES) &&
         (event = get_oldest(scheduler->ready));)
        run_event(state, event, false);
}
