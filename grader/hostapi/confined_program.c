#include "hostapi/confined_program.h"
#include "hostapi/protocol.h"
#include "util/process_status.h"

#include <signal.h>
#include <unistd.h>

#define MAX_SESSIONS 4 // each has a worker and device memory of its own

typedef struct {
    HostProgram base;
    const ProgramSandbox *sandbox;
    ConfinedProcess *process; // while the program runs
} ConfinedProgram;

static const ConfinedProgram *get_confined(const HostProgram *program)
{
    return (const ConfinedProgram *)program;
}

Finding *findings_add_exceeded_limit(GPtrArray *findings, const char *subject, ExceededLimit limit,
                                     const CommandLimits *limits)
{
    const bool is_timeout = limit == LIMIT_CPU_TIME || limit == LIMIT_BLOCKED_TIME;
    // Only the wall time depends on the machine's load, so it gives a review.
    const FindingKind kind = is_timeout                 ? FINDING_TIMEOUT
                             : limit == LIMIT_WALL_TIME ? FINDING_TOO_SLOW
                                                        : FINDING_LIMIT;
    g_autofree char *description = exceeded_limit_describe(limit, limits);
    Finding *finding = findings_add(findings, kind, "%s %s", subject, description);
    finding->hint = is_timeout ? g_strdup("look for an endless loop or wait") : NULL;
    return finding;
}

static bool start_program(HostProgram *program, const char *const *command, GError **error)
{
    ConfinedProgram *confined = (ConfinedProgram *)program;
    const ProgramSandbox *sandbox = confined->sandbox;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *clock =
        g_strdup_printf(FIXED_CLOCK_VARIABLE "=%" G_GINT64_FORMAT, sandbox->clock);
    if (sandbox->environment)
        g_strv_builder_addv(builder, (const char **)sandbox->environment);
    g_strv_builder_addv(builder, (const char **)program->listener.environment);
    g_strv_builder_add(builder, clock);
    g_auto(GStrv) environment = g_strv_builder_end(builder);
    confined->process = confined_process_start(
        &(ConfinedCommand){sandbox->workspace, command, (const char *const *)environment,
                           sandbox->subdirectory, sandbox->limits, program->listener.program_socket,
                           sandbox->input},
        error);
    program->pid = confined->process ? confined_process_get_pid(confined->process) : 0;
    return confined->process != NULL;
}

// A confined program can send any descriptor, also one whose peer is another process.
static bool admit_process(const HostProgram *program, pid_t pid, const GPtrArray *processes)
{
    return pid > 0 && getpgid(pid) == program->pid && processes->len < MAX_SESSIONS;
}

static void attach_process(HostProgram *program, HostProcess *process)
{
    const ProgramSandbox *sandbox = get_confined(program)->sandbox;
    process->host.sources = sandbox->sources;
    process->workspace = sandbox->workspace;
    confined_process_add_memory_file(get_confined(program)->process, process->arena.fd);
}

static void set_served(HostProgram *program, bool is_served)
{
    confined_process_set_served(get_confined(program)->process, is_served);
}

// A confined program ends with its first process.
static bool is_program_running(const HostProgram *program, const GPtrArray *)
{
    return !process_has_exited(program->pid);
}

static void report_limit(const HostProgram *program, ExceededLimit limit, GPtrArray *findings)
{
    if (limit)
        findings_add_exceeded_limit(findings, "the program", limit,
                                    &get_confined(program)->sandbox->limits);
}

// The process's monitor sends the signal.
static void check_program(HostProgram *program, const GPtrArray *, double, GPtrArray *findings)
{
    report_limit(program, confined_process_get_exceeded_limit(get_confined(program)->process),
                 findings);
}

static void signal_program(const HostProgram *program, const GPtrArray *, int signal_number)
{
    kill(-program->pid, signal_number);
}

static int end_program(HostProgram *program, ProgramOutcome *outcome, GPtrArray *findings)
{
    const CommandResult result =
        confined_process_finish(g_steal_pointer(&((ConfinedProgram *)program)->process));
    outcome->output = result.output;
    outcome->diagnostics = result.diagnostics;
    report_limit(program, result.exceeded_limit, findings);
    return result.wait_status;
}

HostProgram *confined_program_new(const ProgramSandbox *sandbox, GError **error)
{
    static const HostProgramOps operations = {.start = start_program,
                                              .admits = admit_process,
                                              .attach = attach_process,

                                              .set_served = set_served,
                                              .is_running = is_program_running,
                                              .check = check_program,
                                              .signal = signal_program,
                                              .end = end_program};
    ConfinedProgram *confined = g_new(ConfinedProgram, 1);
    *confined = (ConfinedProgram){{&operations}, sandbox};
    g_autoptr(HostProgram) program = &confined->base;
    return listener_open(&program->listener, sandbox->workspace, error) ? g_steal_pointer(&program)
                                                                        : NULL;
}
