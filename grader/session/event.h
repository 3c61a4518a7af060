// A node of the dependency graph: a command or a user event.
#pragma once

#include "session/command_types.h"

#include <glib.h>

typedef struct SessionState SessionState;

// Returns a pending event with a copy of `command`, and takes references to what that names.
Event *event_new(SessionState *session, const Command *command);
// Frees `event->work`, and drops its references.
void event_release_work(Event *event);
bool command_accesses_memory(const Command *command);
// For a transfer: whether the host's side is page-locked.
bool command_is_pinned(const Command *command);

Event *event_ref(Event *event);
void event_unref(Event *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_unref)

// A command can complete early. Tell the program so only after a wait or a poll has succeeded.
EventState event_get_state(const Event *event);
// Borrowed: the AccessedRanges of a command with `records_accesses`, or NULL if it has not run.
const GArray *event_get_accesses(const Event *event);
// Call it only when the program asks for a time, since the summary then mentions that.
EventTimes event_get_times(const Event *event);
