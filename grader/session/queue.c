// Queues, user events and waits: the part of session/commands.h that builds the dependency graph.
#include "session/queue.h"
#include "session/command_types.h"
#include "session/event.h"
#include "session/event_state.h"
#include "session/execute.h"
#include "session/order.h"
#include "session/scheduler.h"
#include "session/session.h"
#include "session/state.h"
#include "session/watches.h"

// An out-of-order queue merges this many commands into a marker, so that they can be freed.
#define MAX_OPEN_COMMANDS 1024

struct Queue {
    unsigned id;
    bool is_out_of_order;
    Event *barrier;  // every later command follows it; may be NULL
    GPtrArray *open; // of Event; all commands of the queue precede one of these or `barrier`
    unsigned chain;  // of its last command
};

static void unref_event(void *event)
{
    event_unref(event);
}

static void free_queue(void *data)
{
    Queue *queue = data;
    g_clear_pointer(&queue->barrier, event_unref);
    g_ptr_array_unref(queue->open);
    g_free(queue);
}

GHashTable *queue_set_new(void)
{
    return g_hash_table_new_full(NULL, NULL, free_queue, NULL);
}

Queue *session_create_queue(Session *session, bool is_out_of_order)
{
    SessionState *state = session_get_state(session);
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){++state->last_queue_id, is_out_of_order,
                     .open = g_ptr_array_new_with_free_func(unref_event)};
    g_hash_table_add(state->queues, queue);
    return queue;
}

void session_release_queue(Session *session, Queue *queue)
{
    g_hash_table_remove(session_get_state(session)->queues, queue);
}

static void watch_command(SessionState *state, const Event *event)
{
    const Command *command = &event->work->command;
    if (command->is_blocking || event->work->is_gated)
        return;
    if (command->kind == COMMAND_LAUNCH)
        watches_add_coarse(&state->watches);
    if (command->kind == COMMAND_COPY && !event->work->captured)
        watches_add_box(&state->watches, &event->info, command->from, command->extent, false);
    if (command->kind == COMMAND_COPY || command->kind == COMMAND_FILL)
        watches_add_box(&state->watches, &event->info, command->to, command->extent, true);
    if (command->mapping.offset)
        watches_add_box(&state->watches, &event->info, command->mapping, command->extent, true);
}

static Event *append_command(SessionState *state, Queue *queue, const Command *command)
{
    Event *event = event_new(state, command);
    event->info.queue_id = queue->id;
    if (command->kind == COMMAND_COPY && command->captures_source && !command->is_blocking &&
        !command->from.allocation)
        event->work->captured = execute_capture(state, command);
    for (unsigned i = 0; i < command->wait_count; i++)
        scheduler_add_dependency(event, command->waits[i], true);
    if (queue->barrier)
        scheduler_add_dependency(event, queue->barrier, false);
    if ((command->kind == COMMAND_MARKER || command->kind == COMMAND_BARRIER ||
         command->kind == COMMAND_PREFETCH) &&
        command->wait_count == 0) {
        for (guint i = 0; i < queue->open->len; i++)
            scheduler_add_dependency(event, queue->open->pdata[i], false);
        g_ptr_array_set_size(queue->open, 0);
    }
    scheduler_submit(state, event, queue->chain);
    queue->chain = event->info.epoch.chain;
    if (queue->is_out_of_order && command->kind != COMMAND_BARRIER) {
        g_ptr_array_add(queue->open, event_ref(event));
    } else {
        g_clear_pointer(&queue->barrier, event_unref);
        queue->barrier = event_ref(event);
    }
    return event;
}

static void merge_open_commands(SessionState *state, Queue *queue)
{
    event_unref(append_command(state, queue, &(Command){.kind = COMMAND_MARKER}));
}

Event *session_enqueue(Session *session, Queue *queue, const Command *command)
{
    SessionState *state = session_get_state(session);
    if (queue->open->len >= MAX_OPEN_COMMANDS)
        merge_open_commands(state, queue);
    Event *event = append_command(state, queue, command);
    watch_command(state, event);
    scheduler_limit_pending(state);
    return event;
}

Event *session_create_user_event(Session *session, ApiCall call)
{
    SessionState *state = session_get_state(session);
    Event *event = event_new(state, &(Command){.kind = COMMAND_MARKER, .call = call});
    event->times.queued = state->scheduler.host_seconds;
    g_queue_push_tail_link(&state->scheduler.user_events, &event_ref(event)->work->link);
    return event;
}

void session_complete_event(Session *session, Event *event, bool has_failed)
{
    SessionState *state = session_get_state(session);
    if (!event->work)
        return;
    g_assert(event->state == EVENT_RUNNING || event->info.epoch.sequence == 0);
    vector_clock_join(&event->clock, &state->scheduler.host_clock);
    event->times.start = MAX(event->times.start, state->scheduler.host_seconds);
    event->times.end = event->times.start;
    scheduler_complete(state, event, has_failed);
}

bool session_wait_for_event(Session *session, Event *event)
{
    SessionState *state = session_get_state(session);
    scheduler_mark_needed(&state->scheduler, event);
    scheduler_run_needed(state);
    if (event->work)
        return false;
    scheduler_synchronize_host(state, &event->clock, event->times.end);
    return true;
}

bool session_wait_for_queue(Session *session, Queue *queue)
{
    if (queue->open->len > 1)
        merge_open_commands(session_get_state(session), queue);
    return (queue->open->len == 0 || session_wait_for_event(session, queue->open->pdata[0])) &&
           (!queue->barrier || session_wait_for_event(session, queue->barrier));
}

bool session_wait_for_device(Session *session)
{
    SessionState *state = session_get_state(session);
    const Scheduler *scheduler = &state->scheduler;
    scheduler_run_all(state);
    if (scheduler->pending.length > 0)
        return false;
    scheduler_synchronize_host(state, &scheduler->completed_clock, scheduler->completed_seconds);
    return true;
}

bool session_poll_event(Session *session, Event *event)
{
    const bool is_first_poll = event->state == EVENT_PENDING && !event->was_polled;
    event->was_polled = true;
    return !is_first_poll && session_wait_for_event(session, event);
}
