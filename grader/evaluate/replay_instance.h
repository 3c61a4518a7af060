// A Replay that is loaded on a device.
#pragma once

#include "executor/command.h"
#include "executor/opencl/client.h"
#include "executor/opencl/info.h"
#include "model/replay.h"

#include <glib.h>

typedef struct ReplayInstance ReplayInstance;

// Takes ownership of `replay`, and borrows `device`.
ReplayInstance *replay_instance_new(Replay *replay, const DeviceInfo *device);
void replay_instance_free(ReplayInstance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReplayInstance, replay_instance_free)

// Starts a worker, builds the programs and allocates the buffers. The replay must have no obstacle.
// After any outcome but EXECUTOR_OK, of this function or the next, the instance must be loaded
// again.
ExecutorOutcome replay_instance_load(ReplayInstance *instance, GError **error);
// Stops the worker.
void replay_instance_unload(ReplayInstance *instance);
// Runs every launch from the recorded memory, and sets `*seconds` to the kernels' time. The outcome
// is EXECUTOR_FAILED also if the device's results differ from the recorded ones.
ExecutorOutcome replay_instance_run(ReplayInstance *instance, bool flushes_caches, double *seconds,
                                    GError **error);

// Borrowed; NULL unless the instance is loaded.
Device *replay_instance_get_device(const ReplayInstance *instance);
// Returns the time that the last run took to send its inputs and fetch its outputs.
double replay_instance_get_transfer_seconds(const ReplayInstance *instance);
