// Adds the launches and transfers of a session to a ProgramProfile, for marks. Unlike the summary
// of a session, it profiles each launch separately, and counts implicit transfers too.
#pragma once

#include "profile/program_profile.h"
#include "session/command_types.h"
#include "session/execute.h"
#include "session/state.h"

#include <stdint.h>

// Borrows `state` and `profile`. The caller frees the result with profiler_free().
Profiler *profiler_new(SessionState *state, ProgramProfile *profile);
void profiler_free(Profiler *profiler);

// Call these three, in order, for each command that runs. The second is called if it has
// succeeded, and sets the duration of `execution`. The third gets its start on the simulated clock.
void profiler_begin_command(Profiler *profiler, const Command *command);
void profiler_end_command(Profiler *profiler, const Command *command, Execution *execution);
void profiler_record_start(Profiler *profiler, double start_seconds);

// Returns false unless the profiler has set the watch with `tag`.
bool profiler_report_host_access(Profiler *profiler, uint64_t tag);
// Call it after the last command.
void profiler_finish(Profiler *profiler);
