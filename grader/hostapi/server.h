// Runs a host program, and serves the API calls of each of its processes until it ends.
#pragma once

#include "hostapi/confined_program.h"
#include "hostapi/outcome.h"
#include "session/commands.h"

#include <glib.h>

typedef struct HostServer HostServer;

// Starts the first session, so that it loads while the program is built or starts. Borrows
// `settings` and `sandbox`. Without a `sandbox`, see user_program.h.
HostServer *host_server_new(const DeviceSettings *settings, const ProgramSandbox *sandbox,
                            GError **error);
void host_server_free(HostServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostServer, host_server_free)

// Runs `command` once. An unconfined program is ended as hung if it makes no API call for
// `timeout_seconds`, unless that is 0. `server` owns the result, which has the findings so far also
// if `error` is set. Fails with ERROR_USAGE if an unconfined program cannot start.
const ProgramOutcome *host_server_run(HostServer *server, const char *const *command,
                                      unsigned timeout_seconds, GError **error);
