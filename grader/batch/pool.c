#include "batch/pool.h"
#include "model/parallelism.h"
#include "report/progress.h"
#include "util/error.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// The outcome of one task. It is smaller than PIPE_BUF, so a write of it is atomic.
typedef struct {
    char error_message[1024];
} TaskStatus;

typedef struct {
    const Pool *pool;
    atomic_size_t *next_index; // shared with the processes
    Progress progress;
} PoolState;

[[noreturn]] static void run_tasks(const PoolState *state, pid_t parent, int status_fd)
{
    const Pool *pool = state->pool;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    parallelism_share_cores((unsigned)MIN(pool->processes, pool->count));
    pool->start(pool->data);
    for (size_t index; (index = (*state->next_index)++) < pool->count;) {
        g_autoptr(GError) local_error = NULL;
        TaskStatus status = {};
        if (!pool->run(index, pool->data, &local_error)) {
            *state->next_index = pool->count;
            g_strlcpy(status.error_message, local_error->message, sizeof status.error_message);
        }
        if (write(status_fd, &status, sizeof status) < 0)
            break;
    }
    pool->finish(pool->data);
    _exit(EXIT_SUCCESS);
}

static bool run_processes(PoolState *state, GError **error)
{
    const Pool *pool = state->pool;
    int pipe_fds[2];
    if (pipe2(pipe_fds, O_CLOEXEC) != 0)
        return error_set_errno(error, "cannot create a pipe");
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(pid_t));
    const pid_t parent = getpid();
    while (children->len < MIN(pool->processes, pool->count)) {
        const pid_t child = fork();
        if (child == 0)
            run_tasks(state, parent, pipe_fds[1]);
        if (child < 0)
            break;
        g_array_append_val(children, child);
    }
    bool succeeded = children->len > 0 || error_set_errno(error, "cannot start a process");
    close(pipe_fds[1]);
    for (TaskStatus status; read(pipe_fds[0], &status, sizeof status) == sizeof status;) {
        if (status.error_message[0] && succeeded)
            succeeded = error_set(error, ERROR_WORKER, "%s; what is done so far is kept",
                                  status.error_message);
        progress_advance(&state->progress);
    }
    close(pipe_fds[0]);
    for (guint i = 0; i < children->len; i++)
        waitpid(g_array_index(children, pid_t, i), NULL, 0);
    return succeeded;
}

bool pool_run(const Pool *pool, GError **error)
{
    if (pool->count == 0)
        return true;
    void *shared = mmap(NULL, sizeof(atomic_size_t), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return error_set_errno(error, "cannot create shared memory");
    PoolState state = {pool, shared, progress_start(pool->report, pool->label, pool->count)};
    bool succeeded = true;
    for (size_t started_count; succeeded && (started_count = *state.next_index) < pool->count;)
        succeeded =
            run_processes(&state, error) &&
            (*state.next_index > started_count ||
             error_set(error, ERROR_WORKER, "the grading processes exit before they start a task"));
    progress_finish(&state.progress);
    munmap(shared, sizeof(atomic_size_t));
    return succeeded;
}
