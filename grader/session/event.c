#include "session/event.h"
#include "model/kernel_launch.h"
#include "session/allocations.h"
#include "session/command_types.h"
#include "session/event_state.h"
#include "session/programs.h"
#include "session/state.h"

bool command_accesses_memory(const Command *command)
{
    return command->kind == COMMAND_COPY || command->kind == COMMAND_FILL ||
           command->kind == COMMAND_LAUNCH || command->kind == COMMAND_HOST_ACCESS;
}

bool command_is_pinned(const Command *command)
{
    return command->is_pinned || (command->from.allocation && command->to.allocation);
}

static void visit_allocations(Allocations *allocations, const Command *command,
                              void (*visit)(Allocations *allocations, AllocationId id))
{
    visit(allocations, command->to.allocation);
    visit(allocations, command->from.allocation);
    for (unsigned i = 0; i < command->launch.binding_count; i++)
        visit(allocations, command->launch.bindings[i].allocation);
}

static Command copy_command(const Command *original)
{
    Command copy = *original;
    copy.waits = NULL;
    copy.wait_count = 0;
    copy.pattern = g_memdup2(original->pattern, original->pattern_size);
    Binding *bindings =
        g_memdup2(original->launch.bindings, original->launch.binding_count * sizeof(Binding));
    for (unsigned i = 0; i < original->launch.binding_count; i++)
        bindings[i].value = bindings[i].kind == BINDING_VALUE
                                ? g_memdup2(bindings[i].value, bindings[i].size)
                                : NULL;
    copy.launch.bindings = bindings;
    return copy;
}

static void unref_predecessor(void *event)
{
    event_unref(event);
}

Event *event_new(SessionState *session, const Command *command)
{
    Event *event = g_rc_box_new0(Event);
    event->session = session;
    event->info.call = command->call;
    event->work = g_new(EventWork, 1);
    *event->work = (EventWork){.command = copy_command(command),
                               .predecessors = g_ptr_array_new_with_free_func(unref_predecessor),
                               .successors = g_array_new(FALSE, FALSE, sizeof(Successor)),
                               .link.data = event,
                               .access_link.data = event};
    visit_allocations(&session->allocations, command, allocations_ref);
    if (command->kind == COMMAND_LAUNCH) {
        programs_get(&session->programs, command->launch.program)->reference_count++;
        event->info.kernel = programs_get_kernel(&session->programs, &command->launch)->name;
    }
    return event;
}

void event_release_work(Event *event)
{
    g_autofree EventWork *work = g_steal_pointer(&event->work);
    const Command *command = &work->command;
    visit_allocations(&event->session->allocations, command, allocations_unref);
    if (command->kind == COMMAND_LAUNCH)
        programs_unref(&event->session->programs, command->launch.program);
    for (unsigned i = 0; i < command->launch.binding_count; i++)
        g_free((void *)command->launch.bindings[i].value);
    g_free((void *)command->launch.bindings);
    g_free((void *)command->pattern);
    g_bytes_unref(work->captured);
    g_ptr_array_unref(work->predecessors);
    g_array_unref(work->successors);
}

Event *event_ref(Event *event)
{
    return g_rc_box_acquire(event);
}

static void clear_event(void *data)
{
    Event *event = data;
    g_clear_pointer(&event->accesses, g_array_unref);
}

void event_unref(Event *event)
{
    g_rc_box_release_full(event, clear_event);
}

const GArray *event_get_accesses(const Event *event)
{
    return event->accesses;
}

EventState event_get_state(const Event *event)
{
    return event->state;
}

EventTimes event_get_times(const Event *event)
{
    event->session->has_read_event_times = true;
    return event->times;
}
