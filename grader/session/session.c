#include "session/session.h"
#include "executor/command.h"
#include "executor/executor.h"
#include "executor/opencl/info.h"
#include "executor/table.h"
#include "model/plan.h"
#include "sandbox/shared_memory.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

#define MOVE_CHUNK_BYTES (16 * MIB)

struct Session {
    SharedMemory shared_memory;
    Executor *executors[EXECUTOR_KIND_COUNT]; // NULL where none is started
    SessionState *state;                      // NULL until a host program is attached
    GDestroyNotify free_state;
};

Session *session_new(GError **error)
{
    g_autoptr(Session) session = g_new0(Session, 1);
    return shared_memory_create(&session->shared_memory, error) ? g_steal_pointer(&session) : NULL;
}

void session_free(Session *session)
{
    for (ExecutorKind kind = 0; kind < EXECUTOR_KIND_COUNT; kind++)
        session_stop_executor(session, kind);
    if (session->state)
        session->free_state(session->state);
    shared_memory_close(&session->shared_memory);
    g_free(session);
}

void session_set_state(Session *session, SessionState *state, GDestroyNotify free_state)
{
    g_assert(!session->state);
    session->state = state;
    session->free_state = free_state;
}

SessionState *session_get_state(const Session *session)
{
    g_assert(session->state);
    return session->state;
}

bool session_allocate_buffers(Session *session, const Plan *plan, GError **error)
{
    return shared_memory_reserve(&session->shared_memory, plan->shared_memory_size, error);
}

void session_copy_buffers(Session *session, const Plan *plan, bool writable_only)
{
    g_assert(plan->shared_memory_size <= session->shared_memory.size);
    plan_fill(plan, session->shared_memory.bytes, writable_only);
}

static bool move_buffer(const Session *session, const Buffer *buffer, GError **error)
{
    for (size_t moved = 0; moved < buffer->size; moved += MOVE_CHUNK_BYTES) {
        uint8_t *chunk = (uint8_t *)buffer->initial + moved;
        const size_t size = MIN(buffer->size - moved, MOVE_CHUNK_BYTES);
        const int fd = session->shared_memory.fd;
        if (!memory_file_allocate(fd, buffer->offset + moved, size) ||
            pwrite(fd, chunk, size, (off_t)(buffer->offset + moved)) != (ssize_t)size)
            return error_set_errno(error, "cannot copy the input '%s' to shared memory",
                                   buffer->name);
        madvise(chunk, size, MADV_REMOVE);
    }
    return true;
}

bool session_move_inputs(Session *session, Plan *plan, GError **error)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        Buffer *buffer = plan->buffers->pdata[i];
        buffer->is_in_shared_memory = buffer->access == ACCESS_READ_ONLY;
        if (buffer->is_in_shared_memory && !move_buffer(session, buffer, error))
            return false;
    }
    return true;
}

void session_free_buffers(Session *session)
{
    shared_memory_release(&session->shared_memory);
}

uint8_t *session_get_memory(const Session *session)
{
    return session->shared_memory.bytes;
}

bool session_build_program(Session *session, ExecutorKind kind, const DeviceInfo *device,
                           const BuildCommand *command, GError **error)
{
    const ExecutorOps *ops = executor_get_ops(kind);
    session_stop_executor(session, kind);
    session->executors[kind] = ops->start(device, &session->shared_memory, error);
    return session->executors[kind] && ops->build(session->executors[kind], command, error);
}

ExecutorOutcome session_load_plan(Session *session, ExecutorKind kind, const Plan *plan,
                                  GError **error)
{
    g_assert(session->executors[kind]);
    return executor_load_plan(session->executors[kind], plan, error);
}

ExecutorOutcome session_launch_plan(Session *session, ExecutorKind kind,
                                    const LaunchCommand *command, GError **error)
{
    g_assert(session->executors[kind]);
    return executor_run_plan(session->executors[kind], command, error);
}

void session_stop_executor(Session *session, ExecutorKind kind)
{
    Executor *executor = g_steal_pointer(&session->executors[kind]);
    if (executor)
        executor->ops->free(executor);
}

bool session_is_executor_running(const Session *session, ExecutorKind kind)
{
    const Executor *executor = session->executors[kind];
    return executor && executor->ops->is_running(executor);
}

Executor *session_get_executor(const Session *session, ExecutorKind kind)
{
    return session->executors[kind];
}

bool session_sanitize_plan(Session *session, const Plan *plan, const SanitizeOptions *options,
                           SanitizeOutcome *outcome, GPtrArray *findings, GError **error)
{
    const LaunchCommand command = {plan, options, outcome, findings};
    return session_launch_plan(session, EXECUTOR_SANITIZER, &command, error) == EXECUTOR_OK;
}
