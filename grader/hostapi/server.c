#include "hostapi/server.h"
#include "hostapi/call_sites.h"
#include "hostapi/confined_program.h"
#include "hostapi/connection.h"
#include "hostapi/crash.h"
#include "hostapi/listener.h"
#include "hostapi/process.h"
#include "hostapi/program.h"
#include "hostapi/protocol.h"
#include "hostapi/user_program.h"
#include "model/finding.h"
#include "model/run_summary.h"
#include "session/commands.h"
#include "session/summary.h"
#include "util/process_status.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#define IDLE_MILLISECONDS 5
#define MAX_ACCEPTS_PER_POLL 256 // so that a stream of connections cannot postpone the checks
#define DEADLOCK_SECONDS 1.0     // for which every thread must have waited in an API call
#define STACK_REPORT_SECONDS 1.0 // that a hung program gets to report its stack

struct HostServer {
    const DeviceSettings *settings;
    HostProgram *program;
    HostProcess *spare;   // for the next process that connects; may be NULL
    GPtrArray *processes; // those with a connection
    GArray *poll_fds;
    GTimer *idle_timer;       // since the last call
    GPtrArray *stop_findings; // the first says why the program must end
    bool has_deferred_call;   // which resume_processes() continues
    bool has_reported_end;    // a finding explains why the program has ended
    ProgramOutcome outcome;
    GError *error;
};

HostServer *host_server_new(const DeviceSettings *settings, const ProgramSandbox *sandbox,
                            GError **error)
{
    g_autoptr(HostServer) server = g_new(HostServer, 1);
    *server = (HostServer){
        .settings = settings,
        .processes = g_ptr_array_new_with_free_func((GDestroyNotify)host_process_free),
        .poll_fds = g_array_new(FALSE, FALSE, sizeof(struct pollfd)),
        .idle_timer = g_timer_new(),
        .stop_findings = findings_new(),
        .outcome = {.exit_status = -1,
                    .findings = findings_new(),
                    .summaries = g_ptr_array_new_with_free_func((GDestroyNotify)run_summary_free)},
    };
    server->program = sandbox ? confined_program_new(sandbox, error) : user_program_new(error);
    if (!server->program || !(server->spare = host_process_new(settings, error)))
        return NULL;
    return g_steal_pointer(&server);
}

void host_server_free(HostServer *server)
{
    g_clear_pointer(&server->spare, host_process_free);
    g_ptr_array_unref(server->processes);
    g_array_unref(server->poll_fds);
    g_timer_destroy(server->idle_timer);
    g_ptr_array_unref(server->outcome.findings);
    g_ptr_array_unref(server->outcome.summaries);
    g_bytes_unref(server->outcome.output);
    g_bytes_unref(server->outcome.diagnostics);
    g_ptr_array_unref(server->stop_findings);
    g_clear_pointer(&server->program, host_program_free);
    g_free(server);
}

static HostProcess *find_or_add_process(HostServer *server, pid_t pid)
{
    for (guint i = 0; i < server->processes->len; i++) {
        if (((HostProcess *)server->processes->pdata[i])->pid == pid)
            return server->processes->pdata[i];
    }
    HostProgram *program = server->program;
    if (server->error || !program->ops->admits(program, pid, server->processes))
        return NULL;
    HostProcess *process = server->spare ? g_steal_pointer(&server->spare)
                                         : host_process_new(server->settings, &server->error);
    if (!process)
        return NULL;
    g_ptr_array_add(server->processes, process);
    if (program->ops->attach)
        program->ops->attach(program, process);
    return process;
}

static void accept_connections(HostServer *server)
{
    const HostProgram *program = server->program;
    for (unsigned i = 0; i < MAX_ACCEPTS_PER_POLL; i++) {
        pid_t pid;
        const int socket = listener_accept(&program->listener, program->timeout_seconds, &pid);
        if (socket < 0)
            return;
        HostProcess *process = find_or_add_process(server, pid);
        if (process)
            host_process_add_connection(process, pid, socket);
        else
            close(socket);
    }
}

static bool is_stopping(const HostServer *server)
{
    return server->stop_findings->len > 0;
}

static void add_stop_finding(HostServer *server, SourceLocation location)
{
    findings_add_copy(server->outcome.findings, server->stop_findings->pdata[0])->at = location;
    server->has_reported_end = true;
}

static void keep_session_error(HostServer *server, const HostProcess *process)
{
    if (!server->error && session_get_error(process->session))
        server->error = g_error_copy(session_get_error(process->session));
}

static void finish_process(HostServer *server, guint index)
{
    HostProcess *process = server->processes->pdata[index];
    host_process_finish(process);
    keep_session_error(server, process);
    findings_add_copies(server->outcome.findings, session_get_findings(process->session));
    if (process->has_called_api)
        g_ptr_array_add(server->outcome.summaries, session_summarize(process->session));
    if (is_stopping(server) && process->hang_site && !server->has_reported_end)
        add_stop_finding(server, call_sites_locate(process->sites, process->hang_site));
    server->has_reported_end |= process->has_reported_signal;
    g_ptr_array_remove_index(server->processes, index);
}

static void add_poll_fd(HostServer *server, int fd)
{
    g_array_append_val(server->poll_fds, ((struct pollfd){fd, POLLIN}));
}

static void set_served(const HostServer *server, bool is_served)
{
    if (server->program->ops->set_served)
        server->program->ops->set_served(server->program, is_served);
}

// Waits for IDLE_MILLISECONDS at most. Returns whether nothing has happened.
static bool serve_ready_connections(HostServer *server)
{
    g_array_set_size(server->poll_fds, 0);
    add_poll_fd(server, server->program->listener.socket);
    for (guint i = 0; i < server->processes->len; i++) {
        const GPtrArray *connections = ((HostProcess *)server->processes->pdata[i])->connections;
        for (guint j = 0; j < connections->len; j++)
            add_poll_fd(server, ((HostConnection *)connections->pdata[j])->socket);
    }
    struct pollfd *fds = &g_array_index(server->poll_fds, struct pollfd, 0);
    const int ready_count =
        poll(fds, server->poll_fds->len, server->processes->len ? IDLE_MILLISECONDS : 1);
    if (ready_count <= 0)
        return ready_count == 0;
    set_served(server, true);
    const struct pollfd *fd = fds + 1;
    bool has_closed = false;
    for (guint i = 0; i < server->processes->len; i++) {
        HostProcess *process = server->processes->pdata[i];
        for (guint j = 0; j < process->connections->len; j++, fd++) {
            HostConnection *connection = process->connections->pdata[j];
            if (fd->revents)
                host_process_serve(process, connection);
            has_closed |= connection->is_closed;
        }
    }
    // A crashing thread opens a connection before it closes its old one.
    if (fds[0].revents || has_closed)
        accept_connections(server);
    g_timer_start(server->idle_timer);
    return false;
}

// Returns whether the program has a process in which every thread waits for ever.
static bool resume_processes(HostServer *server, bool is_idle)
{
    bool is_deadlocked = false;
    server->has_deferred_call = false;
    for (guint i = server->processes->len; i-- > 0;) {
        HostProcess *process = server->processes->pdata[i];
        unsigned deferred_count;
        if (host_process_resume(process, is_idle, &deferred_count))
            g_timer_start(server->idle_timer);
        keep_session_error(server, process);
        server->has_deferred_call |= deferred_count > 0;
        is_deadlocked |= is_idle && deferred_count > 0 &&
                         g_timer_elapsed(server->idle_timer, NULL) > DEADLOCK_SECONDS &&
                         deferred_count == process_read_status(process->pid).thread_count;
        if (process->connections->len == 0)
            finish_process(server, i);
    }
    return is_deadlocked;
}

static void check_program(HostServer *server, bool is_deadlocked)
{
    HostProgram *program = server->program;
    program->ops->check(program, server->processes, g_timer_elapsed(server->idle_timer, NULL),
                        server->stop_findings);
    if (is_stopping(server) || !is_deadlocked)
        return;
    findings_add(server->stop_findings, FINDING_TIMEOUT,
                 "the host program hangs: it waits for a command that cannot complete")
        ->hint = g_strdup("look for a user event whose status is never set, or a callback that "
                          "waits for its own queue");
    program->ops->signal(program, server->processes, HOST_HANG_SIGNAL);
}

// Returns the program's wait status.
static int serve_program(HostServer *server)
{
    HostProgram *program = server->program;
    g_autoptr(GTimer) stop_timer = NULL;
    while (program->ops->is_running(program, server->processes) && !server->error &&
           !(stop_timer && g_timer_elapsed(stop_timer, NULL) > STACK_REPORT_SECONDS)) {
        const bool is_deadlocked = resume_processes(server, serve_ready_connections(server));
        set_served(server, server->has_deferred_call);
        if (stop_timer)
            continue;
        check_program(server, is_deadlocked);
        stop_timer = is_stopping(server) ? g_timer_new() : NULL;
    }
    program->ops->signal(program, server->processes, SIGKILL);
    const int wait_status = program->ops->end(program, &server->outcome, server->stop_findings);
    while (server->processes->len > 0)
        finish_process(server, 0);
    return wait_status;
}

static void report_end(HostServer *server, int wait_status)
{
    if (WIFEXITED(wait_status))
        server->outcome.exit_status = WEXITSTATUS(wait_status);
    if (server->has_reported_end || server->error)
        return;
    if (is_stopping(server))
        add_stop_finding(server, (SourceLocation){});
    else if (WIFSIGNALED(wait_status))
        crash_add_finding(&(Crash){WTERMSIG(wait_status)}, server->outcome.findings);
}

const ProgramOutcome *host_server_run(HostServer *server, const char *const *command,
                                      unsigned timeout_seconds, GError **error)
{
    HostProgram *program = server->program;
    program->timeout_seconds = timeout_seconds;
    if (program->ops->start(program, command, &server->error)) {
        g_timer_start(server->idle_timer);
        report_end(server, serve_program(server));
    }
    if (program->ops->clean_up)
        program->ops->clean_up(program);
    if (server->error)
        g_propagate_error(error, g_steal_pointer(&server->error));
    return &server->outcome;
}
