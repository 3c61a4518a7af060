#include "sandbox/confined_process.h"
#include "sandbox/child.h"
#include "sandbox/serve.h"
#include "sandbox/workspace.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/process_status.h"

#include <fcntl.h>
#include <fts.h>
#include <glib-unix.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_INTERVAL_MICROSECONDS 200000
#define GRACE_MICROSECONDS G_USEC_PER_SEC // from SIGXCPU to SIGKILL
#define POLL_MICROSECONDS 2000
#define BLOCK_BYTES 512          // the unit of st_blocks
#define MIN_FILE_BYTES (4 * KIB) // what each directory entry counts as

struct ConfinedProcess {
    const Workspace *workspace;
    CommandLimits limits;
    GPid pid;
    int streams[2]; // memory files for stdout and stderr
    // A thread enforces the limits, since the command can keep the caller waiting for it.
    GThread *monitor;
    GAsyncQueue *stop_requests;
    _Atomic ExceededLimit exceeded_limit;
    atomic_bool is_served;
    atomic_bool was_served; // since the monitor's last check
    GMutex mutex;           // protects `memory_files`
    GArray *memory_files;   // of descriptors
    // Only the monitor uses these two.
    double cpu_seconds;
    double blocked_seconds;
};

void command_result_clear(CommandResult *result)
{
    g_clear_pointer(&result->output, g_bytes_unref);
    g_clear_pointer(&result->diagnostics, g_bytes_unref);
}

// The environment is applied by env, after the launcher, on which LD_PRELOAD must not act.
static GStrv make_launcher_command(const ConfinedCommand *command)
{
    const Workspace *workspace = command->workspace;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *launcher = resolve_executable_relative_path("libexec/clgrade-confine");
    g_autofree char *memory = g_strdup_printf("%zu", command->limits.memory_bytes);
    g_autofree char *tasks = g_strdup_printf("%u", command->limits.task_count);
    g_autofree char *path = g_strdup_printf("PATH=%s/bin:/usr/bin:/bin", workspace->tools);
    g_autofree char *home = g_strconcat("HOME=", workspace->directory, NULL);
    g_autofree char *temporary = g_strconcat("TMPDIR=", workspace->directory, NULL);
    g_autofree char *preload =
        g_strdup_printf("LD_PRELOAD=%s/libexec/libclgrade-preload.so", workspace->tools);
    g_strv_builder_add_many(builder, launcher, memory, tasks, workspace->tools, "/usr/bin/env",
                            "-C", command->subdirectory ? command->subdirectory : ".", path, home,
                            temporary, "LC_ALL=C", "TZ=UTC", NULL);
    if (g_file_test(preload + strlen("LD_PRELOAD="), G_FILE_TEST_EXISTS))
        g_strv_builder_add(builder, preload);
    if (command->environment)
        g_strv_builder_addv(builder, (const char **)command->environment);
    g_strv_builder_addv(builder, (const char **)command->arguments);
    return g_strv_builder_end(builder);
}

// Returns a memory file with `bytes`, which may be NULL, or -1.
static int create_input_file(GBytes *bytes, GError **error)
{
    size_t size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    const int fd = memfd_create("stdin", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd >= 0 && (size == 0 || pwrite(fd, data, size, 0) == (ssize_t)size) &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW) == 0)
        return fd;
    error_set_errno(error, "cannot create a program's input stream");
    if (fd >= 0)
        close(fd);
    return -1;
}

// The launcher writes an error to the pipe, which closes when it executes the command.
static bool spawn_launcher(ConfinedProcess *process, const ConfinedCommand *command, GError **error)
{
    int error_pipe[2];
    const int input = create_input_file(command->input, error);
    if (input < 0)
        return false;
    if (!g_unix_open_pipe(error_pipe, FD_CLOEXEC, error)) {
        close(input);
        return false;
    }
    g_auto(GStrv) arguments = make_launcher_command(command);
    const bool is_spawned = g_spawn_async_with_pipes_and_fds(
        command->workspace->directory, (const char *const *)arguments, (const char *const[]){NULL},
        G_SPAWN_DO_NOT_REAP_CHILD, child_detach, NULL, input, process->streams[0],
        process->streams[1], (const int[]){error_pipe[1], command->inherited_fd},
        (const int[]){WORKER_SOCKET_FD, CONFINED_INHERITED_FD}, command->inherited_fd ? 2 : 1,
        &process->pid, NULL, NULL, NULL, error);
    close(input);
    close(error_pipe[1]);
    char message[512] = "";
    const ssize_t size = read(error_pipe[0], message, sizeof message - 1);
    close(error_pipe[0]);
    return is_spawned &&
           (size == 0 || error_set(error, ERROR_SYSTEM, "cannot confine a program: %s", message));
}

static size_t get_file_size(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
}

static bool exceeds_disk_limit(const ConfinedProcess *process)
{
    FTS *tree = fts_open((char *const[]){process->workspace->directory, NULL},
                         FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    size_t total = 0;
    for (const FTSENT *entry;
         tree && total <= process->limits.disk_bytes && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_DP)
            total += MAX(entry->fts_info == FTS_F ? (size_t)entry->fts_statp->st_size : 0,
                         MIN_FILE_BYTES);
    }
    if (tree)
        fts_close(tree);
    return total > process->limits.disk_bytes;
}

static ExceededLimit find_exceeded_storage(const ConfinedProcess *process)
{
    if (get_file_size(process->streams[0]) + get_file_size(process->streams[1]) >
        process->limits.output_bytes)
        return LIMIT_OUTPUT;
    return exceeds_disk_limit(process) ? LIMIT_DISK : LIMIT_NONE;
}

// Resident shared pages may be those of the memory files, so they are not counted twice.
static size_t get_memory_bytes(ConfinedProcess *process, const GroupUsage *usage)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&process->mutex);
    size_t file_bytes = 0;
    for (guint i = 0; i < process->memory_files->len; i++) {
        struct stat status;
        if (fstat(g_array_index(process->memory_files, int, i), &status) == 0)
            file_bytes += (size_t)status.st_blocks * BLOCK_BYTES;
    }
    return usage->memory_bytes + file_bytes - MIN(file_bytes, usage->shared_bytes);
}

// A thread that waits for a processor is runnable, so the load adds no blocked time.
static void update_times(ConfinedProcess *process, const GroupUsage *usage)
{
    const bool was_served = atomic_exchange(&process->was_served, false) || process->is_served;
    if (!was_served && !usage->is_runnable && usage->cpu_seconds == process->cpu_seconds)
        process->blocked_seconds += (double)CHECK_INTERVAL_MICROSECONDS / G_USEC_PER_SEC;
    process->cpu_seconds = usage->cpu_seconds;
}

static ExceededLimit find_exceeded_limit(ConfinedProcess *process, double seconds)
{
    const CommandLimits *limits = &process->limits;
    const GroupUsage usage = process_group_read_usage(process->pid);
    update_times(process, &usage);
    return usage.task_count > limits->task_count                      ? LIMIT_TASKS
           : get_memory_bytes(process, &usage) > limits->memory_bytes ? LIMIT_MEMORY
           : usage.cpu_seconds > limits->cpu_seconds                  ? LIMIT_CPU_TIME
           : process->blocked_seconds > limits->cpu_seconds           ? LIMIT_BLOCKED_TIME
           : seconds > limits->wall_seconds ? LIMIT_WALL_TIME
                                            : find_exceeded_storage(process);
}

static void *enforce_limits(void *data)
{
    ConfinedProcess *process = data;
    g_autoptr(GTimer) timer = g_timer_new();
    while (!process->exceeded_limit) {
        if (g_async_queue_timeout_pop(process->stop_requests, CHECK_INTERVAL_MICROSECONDS))
            return NULL;
        process->exceeded_limit = find_exceeded_limit(process, g_timer_elapsed(timer, NULL));
    }
    const bool is_hung =
        process->exceeded_limit == LIMIT_CPU_TIME || process->exceeded_limit == LIMIT_BLOCKED_TIME;
    if (is_hung && kill(-process->pid, SIGXCPU) == 0)
        g_async_queue_timeout_pop(process->stop_requests, GRACE_MICROSECONDS);
    kill(-process->pid, SIGKILL);
    return NULL;
}

ConfinedProcess *confined_process_start(const ConfinedCommand *command, GError **error)
{
    child_deny_access_to_parent();
    ConfinedProcess *process = g_new(ConfinedProcess, 1);
    *process = (ConfinedProcess){
        command->workspace, command->limits,
        .streams = {memfd_create("stdout", MFD_CLOEXEC), memfd_create("stderr", MFD_CLOEXEC)},
        .stop_requests = g_async_queue_new(),
        .memory_files = g_array_new(FALSE, FALSE, sizeof(int))};
    g_mutex_init(&process->mutex);
    if (fcntl(process->streams[0], F_SETFL, O_APPEND) != 0 ||
        fcntl(process->streams[1], F_SETFL, O_APPEND) != 0)
        error_set_errno(error, "cannot create a program's output streams");
    else if (spawn_launcher(process, command, error))
        process->monitor = g_thread_try_new("limits", enforce_limits, process, error);
    if (process->monitor)
        return process;
    g_auto(CommandResult) ignored = confined_process_finish(process);
    (void)ignored;
    return NULL;
}

pid_t confined_process_get_pid(const ConfinedProcess *process)
{
    return process->pid;
}

// The command keeps its own descriptor, so the file counts until the command ends.
void confined_process_add_memory_file(ConfinedProcess *process, int fd)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&process->mutex);
    const int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    g_array_append_val(process->memory_files, copy);
}

void confined_process_set_served(ConfinedProcess *process, bool is_served)
{
    process->is_served = is_served;
    if (is_served)
        process->was_served = true;
}

ExceededLimit confined_process_get_exceeded_limit(const ConfinedProcess *process)
{
    return process->exceeded_limit;
}

// The first process is reaped last, so that no other group can get its ID meanwhile.
CommandResult confined_process_finish(ConfinedProcess *process)
{
    g_async_queue_push(process->stop_requests, process);
    if (process->monitor)
        g_thread_join(process->monitor);
    CommandResult result = {process->exceeded_limit};
    if (process->pid > 0) {
        while (kill(-process->pid, SIGKILL) == 0 &&
               process_group_read_usage(process->pid).task_count > 0)
            g_usleep(POLL_MICROSECONDS);
        waitpid(process->pid, &result.wait_status, 0);
    }
    if (!result.exceeded_limit)
        result.exceeded_limit = find_exceeded_storage(process);
    result.output = fd_read_start(process->streams[0], process->limits.output_bytes);
    result.diagnostics = fd_read_start(process->streams[1], process->limits.output_bytes);
    close(process->streams[0]);
    close(process->streams[1]);
    for (guint i = 0; i < process->memory_files->len; i++)
        close(g_array_index(process->memory_files, int, i));
    g_array_unref(process->memory_files);
    g_mutex_clear(&process->mutex);
    g_async_queue_unref(process->stop_requests);
    g_free(process);
    return result;
}

bool confined_command_run(const ConfinedCommand *command, CommandResult *result, GError **error)
{
    ConfinedProcess *process = confined_process_start(command, error);
    if (!process)
        return false;
    while (!process_has_exited(process->pid))
        g_usleep(POLL_MICROSECONDS);
    *result = confined_process_finish(process);
    return true;
}

char *exceeded_limit_describe(ExceededLimit limit, const CommandLimits *limits)
{
    switch (limit) {
    case LIMIT_CPU_TIME:
        return g_strdup_printf("takes more than %g s of processor time", limits->cpu_seconds);
    case LIMIT_BLOCKED_TIME:
        return g_strdup_printf("sleeps or waits for more than %g s", limits->cpu_seconds);
    case LIMIT_WALL_TIME:
        return g_strdup_printf("takes more than %g s", limits->wall_seconds);
    case LIMIT_MEMORY:
        return g_strdup_printf("uses more than %zu MiB of memory", limits->memory_bytes / MIB);
    case LIMIT_TASKS:
        return g_strdup_printf("runs more than %u processes and threads", limits->task_count);
    case LIMIT_OUTPUT:
        return g_strdup_printf("prints more than %zu MiB", limits->output_bytes / MIB);
    case LIMIT_DISK:
        return g_strdup_printf("stores more than %zu MiB of files", limits->disk_bytes / MIB);
    default:
        return g_strdup("stays within its limits");
    }
}
