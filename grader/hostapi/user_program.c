#include "hostapi/user_program.h"
#include "hostapi/protocol.h"
#include "model/finding.h"
#include "sandbox/process.h"
#include "util/error.h"
#include "util/process_status.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define INTERRUPT_SECONDS 10 // to report the findings so far, after which SIGALRM ends clgrade

static const int handled_signals[] = {SIGINT, SIGTERM};
static volatile sig_atomic_t is_interrupted;

typedef struct {
    HostProgram base;
    struct sigaction previous_actions[G_N_ELEMENTS(handled_signals)];
} UserProgram;

static void record_signal(int)
{
    if (!is_interrupted)
        alarm(INTERRUPT_SECONDS);
    is_interrupted = true;
    worker_interrupt_waits();
}

static void restore_signal_actions(HostProgram *program)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i], &((UserProgram *)program)->previous_actions[i], NULL);
}

static void prepare_child(void *)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool start_program(HostProgram *program, const char *const *command, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i],
                  &(struct sigaction){.sa_handler = record_signal, .sa_flags = SA_RESTART},
                  &((UserProgram *)program)->previous_actions[i]);
    g_autoptr(GError) spawn_error = NULL;
    return g_spawn_async(NULL, (char **)command, program->listener.environment,
                         G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH |
                             G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                         prepare_child, NULL, &program->pid, &spawn_error) ||
           error_set(error, ERROR_USAGE, "%s", spawn_error->message);
}

static bool admit_process(const HostProgram *, pid_t, const GPtrArray *)
{
    return true;
}

static bool is_program_running(const HostProgram *program, const GPtrArray *processes)
{
    return processes->len > 0 || !process_has_exited(program->pid);
}

static void signal_program(const HostProgram *program, const GPtrArray *processes,
                           int signal_number)
{
    kill(program->pid, signal_number);
    for (guint i = 0; i < processes->len; i++) {
        const pid_t pid = ((const HostProcess *)processes->pdata[i])->pid;
        if (pid > 0 && pid != program->pid)
            kill(pid, signal_number);
    }
}

// A program that sleeps at a terminal may be waiting for its user.
static bool has_timed_out(const HostProgram *program, double idle_seconds)
{
    return program->timeout_seconds > 0 && idle_seconds >= program->timeout_seconds &&
           !(isatty(STDIN_FILENO) && process_read_status(program->pid).state == 'S');
}

static void check_program(HostProgram *program, const GPtrArray *processes, double idle_seconds,
                          GPtrArray *findings)
{
    if (is_interrupted)
        findings_add(findings, FINDING_TIMEOUT, "the host program was interrupted");
    else if (has_timed_out(program, idle_seconds))
        findings_add(findings, FINDING_TIMEOUT,
                     "the host program hangs: it made no OpenCL or CUDA call for %u s",
                     program->timeout_seconds)
            ->hint = g_strdup("look for an endless loop or wait; if the host code needs this long, "
                              "pass a larger --timeout");
    else
        return;
    signal_program(program, processes, HOST_HANG_SIGNAL);
}

static int end_program(HostProgram *program, ProgramOutcome *, GPtrArray *)
{
    int wait_status = 0;
    waitpid(program->pid, &wait_status, 0);
    return wait_status;
}

HostProgram *user_program_new(GError **error)
{
    static const HostProgramOps operations = {.start = start_program,
                                              .admits = admit_process,
                                              .is_running = is_program_running,
                                              .check = check_program,
                                              .signal = signal_program,
                                              .end = end_program,
                                              .clean_up = restore_signal_actions};
    g_autoptr(HostProgram) program = g_malloc0(sizeof(UserProgram));
    program->ops = &operations;
    return listener_open(&program->listener, NULL, error) ? g_steal_pointer(&program) : NULL;
}
