#include "sandbox/serve.h"
#include "sandbox/protocol.h"
#include "util/error.h"
#include "util/json.h"

#include <stdlib.h>

static json_t *receive_request(void)
{
    g_autoptr(GByteArray) pending = g_byte_array_new();
    json_t *request = NULL;
    while (channel_read(WORKER_SOCKET_FD, pending, &request) == CHANNEL_MORE)
        continue;
    return request;
}

static bool send_error(const GError *error)
{
    g_autoptr(json_t) reply = json_pack("{so}", "internal_error", json_new_string(error->message));
    return channel_send(WORKER_SOCKET_FD, reply);
}

static json_t *dispatch_request(const WorkerOperation *operations, void *state,
                                const json_t *request, GError **error)
{
    const char *name = json_get_string(request, "do");
    for (; operations->name; operations++) {
        if (g_str_equal(operations->name, name))
            return operations->handle(state, request, error);
    }
    error_set(error, ERROR_WORKER, "the worker has no operation '%s'", name);
    return NULL;
}

int worker_serve(const WorkerOperation *operations, void *state)
{
    for (;;) {
        g_autoptr(json_t) request = receive_request();
        if (!request)
            return EXIT_SUCCESS;
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) reply = dispatch_request(operations, state, request, &error);
        if (!(reply ? channel_send(WORKER_SOCKET_FD, reply) : send_error(error)))
            return EXIT_FAILURE;
    }
}

int worker_reply_with_error(const GError *error)
{
    json_decref(receive_request());
    send_error(error);
    return EXIT_FAILURE;
}
