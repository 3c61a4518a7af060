// The interface of a back end that builds kernels and runs plans in a sandboxed worker. A plan's
// buffers start and end in the shared memory that the executor was started with.
#pragma once

#include "executor/command.h"
#include "executor/opencl/info.h"
#include "model/plan.h"
#include "sandbox/shared_memory.h"

#include <glib.h>

typedef struct ExecutorOps ExecutorOps;

// The first member of each back end's own struct.
typedef struct {
    const ExecutorOps *ops;
} Executor;

// An operation that fails sets `error`. An optional operation is NULL in a back end that needs no
// such step.
struct ExecutorOps {
    // Starts the worker, or returns NULL. `device` is NULL for a back end that uses none. `device`
    // and `shared_memory` must outlive the executor, which the caller passes to `free`.
    Executor *(*start)(const DeviceInfo *device, const SharedMemory *shared_memory, GError **error);
    // With a `synchronize` operation, it may return before the build has finished, and may be
    // called again after that one to build the next program. Otherwise it is called once.
    bool (*build)(Executor *executor, const BuildCommand *command, GError **error);
    // Optional. Waits for the build and returns its outcome.
    ExecutorOutcome (*synchronize)(Executor *executor, GError **error);
    // Optional. Replaces the device's buffers and kernel arguments with those of `plan`.
    ExecutorOutcome (*allocate)(Executor *executor, const Plan *plan, GError **error);
    // Optional. Copies the allocated buffers between the shared memory and the device.
    ExecutorOutcome (*copy)(Executor *executor, CopyDirection direction, DeviceRun run,
                            GError **error);
    // Returns when the launches have finished.
    ExecutorOutcome (*launch)(Executor *executor, const LaunchCommand *command, GError **error);
    // False once the worker has crashed or timed out.
    bool (*is_running)(const Executor *executor);
    // Kills the worker.
    void (*free)(Executor *executor);
};

// Waits for the build, then allocates the buffers of `plan`.
ExecutorOutcome executor_load_plan(Executor *executor, const Plan *plan, GError **error);
// Copies the buffers to the device, performs `command`, and copies them back.
ExecutorOutcome executor_run_plan(Executor *executor, const LaunchCommand *command, GError **error);
