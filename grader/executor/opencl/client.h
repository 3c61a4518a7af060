// The OpenCL executor: the trusted client of a worker that builds and runs kernels on a device.
// After any outcome but EXECUTOR_OK, a Device can only be freed.
#pragma once

#include "executor/command.h"
#include "executor/executor.h"
#include "executor/opencl/info.h"
#include "model/plan.h"
#include "model/replay.h"
#include "sandbox/process.h"
#include "sandbox/shared_memory.h"

#include <glib.h>
#include <jansson.h>

typedef struct Device Device;

extern const ExecutorOps opencl_executor_ops;

// `executor` is an OpenCL or CUDA executor, or NULL. Borrowed.
Device *device_from_executor(Executor *executor);

// Starts a fork server for this process's later workers, if the device supports one. NULL stops it.
void device_set_fork_server(const DeviceInfo *info);

// Starts a device outside a session, for a trusted kernel, and builds `source` in the background.
// `info` and `shared_memory` must outlive it. Returns NULL if the worker cannot start.
Device *device_start(const DeviceInfo *info, const SharedMemory *shared_memory, const char *source,
                     GError **error);
void device_free(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_free)
// executor_load_plan() and executor_run_plan() for a Device. `seconds` may be NULL.
ExecutorOutcome device_load(Device *device, const Plan *plan, GError **error);
ExecutorOutcome device_run(Device *device, DeviceRun run, double *seconds, GError **error);

bool device_is_cpu(const Device *device);
// Measures the bandwidth of a copy within the memory of `device`.
ExecutorOutcome device_measure_copy_rate(Device *device, double *bytes_per_second, GError **error);
// Times a transfer of `size` bytes on an OpenCL device that has loaded a plan.
ExecutorOutcome device_time_transfer(Device *device, size_t size, bool is_pinned, double *seconds,
                                     GError **error);
// Copies `ranges`, an array of ReplayRange, between the shared memory and the loaded plan's
// buffers. Adds the duration to `*seconds`.
ExecutorOutcome device_transfer_ranges(Device *device, CopyDirection direction,
                                       const GArray *ranges, double *seconds, GError **error);
// Gives the variables their initial values. For each of the loaded plan's `buffer_count` buffers,
// stores its address, and whether it is a variable that the compiler has removed.
ExecutorOutcome device_locate_buffers(Device *device, unsigned buffer_count, uint64_t *addresses,
                                      bool *is_removed, GError **error);
// Replaces the launches of the loaded plan with those of `plan`, which has the same buffers.
ExecutorOutcome device_replace_launches(Device *device, const Plan *plan, GError **error);
// Returns a new object with the device's name, each kernel's resource usage as the driver reports
// it, and the duration of the last transfer of all buffers.
json_t *device_get_report(const Device *device);

// The rest is for back ends whose workers use executor/runner.h.

// Returns a Device that owns `worker`, and asks the worker to open the device `info`.
Executor *device_open(const ExecutorOps *ops, const DeviceInfo *info, Worker *worker);
// Waits for the answer to device_open(), for a Device that builds nothing.
bool device_wait_until_open(const Device *device, GError **error);
// Starts the build. Takes ownership of `options`, whose keys are added to the request.
void device_send_build(Executor *executor, const BuildCommand *command, json_t *options);

ExecutorOutcome device_wait_until_built(Executor *executor, GError **error);
ExecutorOutcome device_allocate_buffers(Executor *executor, const Plan *plan, GError **error);
ExecutorOutcome device_copy_buffers(Executor *executor, CopyDirection direction, DeviceRun run,
                                    GError **error);
ExecutorOutcome device_launch_kernels(Executor *executor, const LaunchCommand *command,
                                      GError **error);
bool device_is_running(const Executor *executor);
void device_free_executor(Executor *executor);

// The members of ExecutorOps other than `start` and `build`.
#define DEVICE_EXECUTOR_OPERATIONS                                                                 \
    .synchronize = device_wait_until_built, .allocate = device_allocate_buffers,                   \
    .copy = device_copy_buffers, .launch = device_launch_kernels, .is_running = device_is_running, \
    .free = device_free_executor
