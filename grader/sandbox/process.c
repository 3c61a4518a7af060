#include "sandbox/process.h"
#include "sandbox/child.h"
#include "sandbox/confine.h"
#include "sandbox/drivers.h"
#include "sandbox/fork_server.h"
#include "sandbox/landlock.h"
#include "sandbox/protocol.h"
#include "sandbox/serve.h"
#include "sandbox/shared_memory.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/tempdir.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

// A worker is starved if the wall time exceeds its CPU time limit by this factor.
#define STARVED_FACTOR 20
#define POLL_MILLISECONDS 20
#define SOCKET_TIMEOUT_SECONDS 60
#define MIN_FREE_DISK_BYTES (16 * MIB)
#define LOG_TAIL_BYTES 400

struct Worker {
    GPid pid;
    int socket;
    int log;
    char *scratch;
    char *exit_description;
    SpinState spin_state;
};

static volatile sig_atomic_t are_waits_interrupted;

void worker_interrupt_waits(void)
{
    are_waits_interrupted = true;
}

// Passes on only the variables that select or configure a device, and so no credentials.
static GStrv make_worker_environment(void)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "PATH=/usr/bin:/bin", "LC_ALL=C", "HOME=.", "TMPDIR=.",
                            "MALLOC_ARENA_MAX=1", NULL);
    drivers_copy_environment(builder);
    return g_strv_builder_end(builder);
}

// Creates a worker's directory, log and socket pair. The process must be given `*child_socket`.
static Worker *prepare_worker(int *child_socket, GError **error)
{
    child_deny_access_to_parent();
    g_autoptr(Worker) worker = g_new(Worker, 1);
    // Without Landlock, only a user of its own keeps a worker out of the others' files and memory.
    const bool needs_own_user = geteuid() == 0 && landlock_get_version() == 0;
    unsigned number = 0;
    *worker = (Worker){.socket = -1,
                       .log = -1,
                       .scratch = needs_own_user
                                      ? tempdir_create_numbered(RESERVED_UID_COUNT, &number, error)
                                      : tempdir_create(error)};
    const uid_t user = needs_own_user ? FIRST_RESERVED_UID + number : WORKER_USER;
    if (!worker->scratch)
        return NULL;
    g_autofree char *log_path = g_build_filename(worker->scratch, "log", NULL);
    worker->log = open(log_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int sockets[2];
    if (worker->log < 0 || (geteuid() == 0 && chown(worker->scratch, user, user) != 0) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        error_set_errno(error, "cannot start a worker in %s", worker->scratch);
        return NULL;
    }
    worker->socket = sockets[0];
    *child_socket = sockets[1];
    const struct timeval timeout = {.tv_sec = SOCKET_TIMEOUT_SECONDS};
    setsockopt(worker->socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(worker->socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    return g_steal_pointer(&worker);
}

Worker *worker_start(const char *role, const char *const *arguments,
                     const SharedMemory *shared_memory, GError **error)
{
    int child_socket;
    g_autofree char *name = g_strconcat("libexec/clgrade-", role, NULL);
    g_autofree char *program = resolve_executable_relative_path(name);
    g_autoptr(Worker) worker = prepare_worker(&child_socket, error);
    if (!worker)
        return NULL;
    const int source_fds[] = {child_socket, shared_memory ? shared_memory->fd : -1};
    const int target_fds[] = {WORKER_SOCKET_FD, WORKER_SHARED_MEMORY_FD};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    if (arguments)
        g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = make_worker_environment();
    const bool started = g_spawn_async_with_pipes_and_fds(
        worker->scratch, (const char *const *)command, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, child_detach, NULL, -1, -1,
        worker->log, source_fds, target_fds, shared_memory ? 2 : 1, &worker->pid, NULL, NULL, NULL,
        error);
    close(child_socket);
    return started ? g_steal_pointer(&worker) : NULL;
}

Worker *worker_fork(const Worker *fork_server, const SharedMemory *shared_memory)
{
    WorkerFds fds = {.shared_memory = shared_memory->fd};
    g_autoptr(Worker) worker = prepare_worker(&fds.socket, NULL);
    if (!worker)
        return NULL;
    fds.log = worker->log;
    fds.directory = open(worker->scratch, O_PATH | O_DIRECTORY | O_CLOEXEC);
    const bool is_requested = fork_server_request_worker(fork_server->socket, &fds);
    close(fds.socket);
    close(fds.directory);
    // No student's code has run in the worker yet, so the process ID can be trusted.
    return is_requested &&
                   recv(worker->socket, &worker->pid, sizeof(GPid), MSG_WAITALL) == sizeof(GPid)
               ? g_steal_pointer(&worker)
               : NULL;
}

// Returns the wait status.
static int kill_worker(Worker *worker)
{
    int status = 0;
    if (worker->pid > 0) {
        kill(-worker->pid, SIGKILL);
        waitpid(worker->pid, &status, 0);
    }
    worker->pid = 0;
    return status;
}

void worker_free(Worker *worker)
{
    kill_worker(worker);
    if (worker->socket >= 0)
        close(worker->socket);
    if (worker->log >= 0)
        close(worker->log);
    path_remove_recursively(worker->scratch);
    g_free(worker->scratch);
    g_free(worker->exit_description);
    g_free(worker);
}

void worker_send(Worker *worker, const json_t *request)
{
    // If the worker has died, worker_receive() reports the cause.
    if (!channel_send(worker->socket, request))
        shutdown(worker->socket, SHUT_WR);
}

double worker_get_cpu_seconds(const Worker *worker)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(worker->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static WorkerOutcome collect_exit_status(Worker *worker, GError **error)
{
    const int status = kill_worker(worker);
    char log[LOG_TAIL_BYTES + 1] = "";
    const off_t end = lseek(worker->log, 0, SEEK_END);
    if (pread(worker->log, log, LOG_TAIL_BYTES, MAX(end - LOG_TAIL_BYTES, 0)) < 0)
        log[0] = '\0';
    g_strstrip(log);
    g_free(worker->exit_description);
    worker->exit_description =
        g_strdup_printf("%s%s%s", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited",
                        log[0] ? ": " : "", log);
    struct statvfs disk;
    if (statvfs(worker->scratch, &disk) == 0 &&
        disk.f_bavail * disk.f_frsize < MIN_FREE_DISK_BYTES) {
        error_set(error, ERROR_SYSTEM, "the disk that contains %s is full", g_get_tmp_dir());
        return WORKER_INTERNAL_ERROR;
    }
    return WORKER_DIED;
}

static WorkerOutcome accept_reply(json_t **reply, GError **error)
{
    if (!json_object_get(*reply, "internal_error"))
        return WORKER_REPLIED;
    error_set(error, ERROR_WORKER, "%.1000s", json_get_string(*reply, "internal_error"));
    json_decref(g_steal_pointer(reply));
    return WORKER_INTERNAL_ERROR;
}

static WorkerOutcome receive_bytes(Worker *worker, WorkerLimit limit, GByteArray *reply,
                                   GError **error)
{
    double start_cpu_seconds = NAN; // a quick reply is not worth the system calls
    const gint64 started = g_get_monotonic_time();
    for (;;) {
        struct pollfd readable = {.fd = worker->socket, .events = POLLIN};
        if (poll(&readable, 1, POLL_MILLISECONDS) > 0) {
            const ChannelState state = channel_read_bytes(worker->socket, reply);
            if (state == CHANNEL_DONE)
                return WORKER_REPLIED;
            if (state == CHANNEL_BROKEN)
                return collect_exit_status(worker, error);
        }
        if (are_waits_interrupted) {
            kill_worker(worker);
            error_set(error, ERROR_WORKER, "interrupted while a kernel was running");
            return WORKER_INTERNAL_ERROR;
        }
        const double elapsed = (double)(g_get_monotonic_time() - started) * 1e-6;
        if (elapsed < POLL_MILLISECONDS * 1e-3)
            continue;
        if (isnan(start_cpu_seconds))
            start_cpu_seconds = worker_get_cpu_seconds(worker);
        if ((limit.uses_wall_clock ? elapsed : worker_get_cpu_seconds(worker) - start_cpu_seconds) >
            limit.seconds) {
            kill_worker(worker);
            return WORKER_TIMED_OUT;
        }
        if (elapsed > limit.seconds * STARVED_FACTOR) {
            kill_worker(worker);
            error_set(error, ERROR_WORKER,
                      "a worker made no progress in %.0f s; is the machine overloaded?", elapsed);
            return WORKER_INTERNAL_ERROR;
        }
    }
}

WorkerOutcome worker_receive(Worker *worker, WorkerLimit limit, json_t **reply, GError **error)
{
    g_autoptr(GByteArray) text = g_byte_array_new();
    const WorkerOutcome outcome = receive_bytes(worker, limit, text, error);
    if (outcome != WORKER_REPLIED)
        return outcome;
    *reply = json_loadb((const char *)text->data, text->len, 0, NULL);
    return *reply ? accept_reply(reply, error) : collect_exit_status(worker, error);
}

WorkerOutcome worker_call_with_bytes(Worker *worker, const GByteArray *request, WorkerLimit limit,
                                     GByteArray *reply, GError **error)
{
    if (!channel_send_bytes(worker->socket, request->data, request->len))
        shutdown(worker->socket, SHUT_WR);
    channel_spin_until_readable(worker->socket, &worker->spin_state);
    return receive_bytes(worker, limit, g_byte_array_set_size(reply, 0), error);
}

WorkerOutcome worker_call(Worker *worker, const json_t *request, WorkerLimit limit, json_t **reply,
                          GError **error)
{
    worker_send(worker, request);
    return worker_receive(worker, limit, reply, error);
}

const char *worker_get_exit_description(const Worker *worker)
{
    return worker->exit_description ? worker->exit_description : "it timed out";
}

void worker_pause(Worker *worker, bool paused)
{
    if (worker && worker->pid > 0)
        kill(-worker->pid, paused ? SIGSTOP : SIGCONT);
}

bool worker_is_running(const Worker *worker)
{
    return worker->pid > 0;
}
