// The part of a device's worker that is the same for every driver: it moves a plan's buffers
// between the shared memory and the device, flushes the caches, and runs and times the launches.
#pragma once

#include "executor/command.h"
#include "model/plan.h"

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

// NVIDIA reports only its first-level caches, so a GPU gets a size above any second level.
#define GPU_FLUSH_BYTES (256 * MIB)
#define RUNNER_MEMORY_BYTES (8 * GIB)

typedef struct Runner Runner;

// A driver's status code. 0 is success.
typedef int DriverStatus;

// Buffers, kernels and timers are the driver's handles. Commands run in order, asynchronously.
typedef struct {
    // If `host_memory` is not NULL, the buffer is that memory.
    DriverStatus (*create_buffer)(Runner *runner, size_t size, void *host_memory, void **buffer);
    GDestroyNotify release_buffer;
    DriverStatus (*create_kernel)(Runner *runner, const Launch *launch, void **kernel);
    GDestroyNotify release_kernel;
    // Copies `size` bytes at `offset` of `buffer`, and returns when the copy has finished.
    DriverStatus (*transfer)(Runner *runner, CopyDirection direction, void *buffer, size_t offset,
                             void *bytes, size_t size);
    // Optional, as is the next. Gives the programs' variables their initial values, which can
    // change their addresses.
    DriverStatus (*reset_variables)(Runner *runner);
    // Returns the handle of the variable that `buffer` stands for, or NULL if there is none.
    void *(*find_variable)(Runner *runner, const Buffer *buffer);
    DriverStatus (*fill)(Runner *runner, void *buffer, size_t size);
    // Copies the first `size` bytes of `buffer` to the next `size`. `timer` may be NULL.
    DriverStatus (*copy)(Runner *runner, void *buffer, size_t size, void **timer);
    // Optional. Called before the commands of a run that starts at launch `first_launch`.
    DriverStatus (*begin_run)(Runner *runner, unsigned first_launch, bool is_timed);
    DriverStatus (*launch)(Runner *runner, const Launch *launch, void *kernel, void **timer);
    DriverStatus (*finish)(Runner *runner);
    // Sets `*seconds` to the duration of a command that has finished.
    DriverStatus (*read_timer)(void *timer, double *seconds);
    GDestroyNotify release_timer;
    // Returns text such as "the device is out of memory (OpenCL error -4)". The caller frees it.
    char *(*describe_status)(DriverStatus status);
    // Whether no kernel can have caused `status`.
    bool (*is_host_error)(DriverStatus status);
} DriverOps;

// The first member of a worker's state. The worker sets the first three members.
struct Runner {
    const DriverOps *ops;
    bool is_cpu;
    size_t flush_size;  // larger than the device's caches
    void *flush_buffer; // NULL until it is needed
    Plan *plan;
    uint8_t *shared_memory;
    GPtrArray *buffers; // one for each buffer of the plan
    GPtrArray *kernels; // one for each launch
};

// Returns whether `status` is 0. Otherwise sets ERROR_DEVICE: "cannot `action`: ...".
bool runner_check_status(const Runner *runner, DriverStatus status, const char *action,
                         GError **error);
// Returns a new reply with a "failure" if the kernel may have caused `status`, or else NULL with
// ERROR_DEVICE.
json_t *runner_make_failure_reply(const Runner *runner, DriverStatus status, const char *action,
                                  GError **error);
// Returns a new reply with a "failure" that quotes the start of the compiler's `log`.
json_t *runner_make_rejection_reply(const char *log);

// WorkerOperation handlers whose `data` is the Runner. A reply has a "number" (seconds, or bytes
// per second), or a "failure" that the kernel may have caused.
json_t *runner_load(void *data, const json_t *request, GError **error);
json_t *runner_send(void *data, const json_t *request, GError **error);
json_t *runner_launch(void *data, const json_t *request, GError **error);
json_t *runner_fetch(void *data, const json_t *request, GError **error);
json_t *runner_measure_copy_rate(void *data, const json_t *request, GError **error);
// For a replay. The second replaces only the launches of the plan. The third resets the variables,
// and replies with each buffer's handle in "addresses" and whether it is a variable that the
// compiler has removed in "removed".
json_t *runner_transfer_ranges(void *data, const json_t *request, GError **error);
json_t *runner_replace_launches(void *data, const json_t *request, GError **error);
json_t *runner_locate_buffers(void *data, const json_t *request, GError **error);

// The rows of a worker's table of operations for those handlers.
// clang-format off
#define RUNNER_OPERATIONS \
    {"load", runner_load}, {"send", runner_send}, {"launch", runner_launch}, \
    {"fetch", runner_fetch}, {"copy_rate", runner_measure_copy_rate}, \
    {"transfer_ranges", runner_transfer_ranges}, {"replace_launches", runner_replace_launches}, \
    {"locate_buffers", runner_locate_buffers}
// clang-format on
