// How the server starts, supervises and ends a host program. user_program.c and confined_program.c
// implement it.
#pragma once

#include "hostapi/listener.h"
#include "hostapi/outcome.h"
#include "hostapi/process.h"

#include <glib.h>
#include <sys/types.h>

typedef struct HostProgram HostProgram;

// Each `processes` is the array of the HostProcesses that are connected.
typedef struct {
    // Sets `program->pid`.
    bool (*start)(HostProgram *program, const char *const *command, GError **error);
    // Whether the process `pid`, which is not in `processes`, may have a session.
    bool (*admits)(const HostProgram *program, pid_t pid, const GPtrArray *processes);
    // May be NULL. Follows the start of a process's session.
    void (*attach)(HostProgram *program, HostProcess *process);
    // May be NULL. Brackets the time in which the program waits for the server.
    void (*set_served)(HostProgram *program, bool is_served);
    bool (*is_running)(const HostProgram *program, const GPtrArray *processes);
    // If the program must end, adds the cause to `findings` and sends it HOST_HANG_SIGNAL if
    // necessary. `idle_seconds` have passed since its last call.
    void (*check)(HostProgram *program, const GPtrArray *processes, double idle_seconds,
                  GPtrArray *findings);
    void (*signal)(const HostProgram *program, const GPtrArray *processes, int signal_number);
    // Reaps the killed program, and returns its wait status. Adds an exceeded limit to `findings`.
    int (*end)(HostProgram *program, ProgramOutcome *outcome, GPtrArray *findings);
    // May be NULL. Follows the end of the last session, or a `start` that failed.
    void (*clean_up)(HostProgram *program);
} HostProgramOps;

// The first member of the implementation's own struct, which owns no other memory while the program
// does not run.
struct HostProgram {
    const HostProgramOps *ops;
    Listener listener;
    pid_t pid;
    unsigned timeout_seconds; // for a call's messages, and for `check`; 0 for none
};

static inline void host_program_free(HostProgram *program)
{
    listener_clear(&program->listener);
    g_free(program);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostProgram, host_program_free)
