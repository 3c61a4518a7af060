// Starts worker processes from the trusted process, and exchanges messages with them.
#pragma once

#include "sandbox/shared_memory.h"

#include <glib.h>
#include <jansson.h>

typedef struct Worker Worker;

typedef enum {
    WORKER_REPLIED,
    WORKER_DIED,           // the worker crashed, or sent something that is not a reply
    WORKER_TIMED_OUT,      // the worker exceeded its WorkerLimit and was killed
    WORKER_INTERNAL_ERROR, // a failure that no kernel causes; only this outcome sets the GError
} WorkerOutcome;

typedef struct {
    double seconds;
    // By default `seconds` limits the worker's CPU time, which does not depend on the host's load.
    // Waiting for a GPU uses no CPU time, so it needs the wall clock.
    bool uses_wall_clock;
} WorkerLimit;

// Starts libexec/clgrade-`role`, or returns NULL with `error`. `arguments` is NULL or
// NULL-terminated. `shared_memory` may be NULL.
Worker *worker_start(const char *role, const char *const *arguments,
                     const SharedMemory *shared_memory, GError **error);
// Requests a worker from `fork_server`. Returns NULL on any failure.
Worker *worker_fork(const Worker *fork_server, const SharedMemory *shared_memory);
// Kills the worker and its children, and removes its directory.
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)
// A failure to send is reported by the next worker_receive().
void worker_send(Worker *worker, const json_t *request);
// On WORKER_REPLIED, the caller owns `*reply`. After any other outcome, send no more requests.
WorkerOutcome worker_receive(Worker *worker, WorkerLimit limit, json_t **reply, GError **error);
// worker_send() followed by worker_receive().
WorkerOutcome worker_call(Worker *worker, const json_t *request, WorkerLimit limit, json_t **reply,
                          GError **error);
// The same for messages that are not JSON. On WORKER_REPLIED, replaces the contents of `reply`.
WorkerOutcome worker_call_with_bytes(Worker *worker, const GByteArray *request, WorkerLimit limit,
                                     GByteArray *reply, GError **error);
// Makes each wait for a worker, now and later, kill it and end with WORKER_INTERNAL_ERROR. It is
// async-signal-safe.
void worker_interrupt_waits(void);
// The processor time of all of its threads so far.
double worker_get_cpu_seconds(const Worker *worker);
bool worker_is_running(const Worker *worker);
// The cause of WORKER_DIED or WORKER_TIMED_OUT. Borrowed.
const char *worker_get_exit_description(const Worker *worker);
// A paused worker gets no CPU time, so it cannot disturb another worker's timing.
void worker_pause(Worker *worker, bool paused);
