// The request loop of a worker process.
#pragma once

#include <glib.h>
#include <jansson.h>

enum { WORKER_SOCKET_FD = 3, WORKER_SHARED_MEMORY_FD = 4 };

typedef struct {
    const char *name;
    // Returns a new reply, or NULL with `error`, which the client sees as WORKER_INTERNAL_ERROR.
    json_t *(*handle)(void *state, const json_t *request, GError **error);
} WorkerOperation;

// Handles requests until the trusted process closes the socket, and returns an exit status.
// `operations` ends with a NULL name.
int worker_serve(const WorkerOperation *operations, void *state);
// Replies to the first request with `error`, for a worker that could not start. Returns an exit
// status.
int worker_reply_with_error(const GError *error);
