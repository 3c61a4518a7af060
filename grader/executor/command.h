// The arguments and results of the commands that an executor performs. A command borrows
// everything that it points to, for the duration of the call.
#pragma once

#include "model/finding.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"

#include <glib.h>
#include <stdint.h>

#define DEVICE_TIMEOUT_SECONDS 30

// Every value but EXECUTOR_OK comes with a GError that describes the failure.
typedef enum {
    EXECUTOR_OK,
    EXECUTOR_FAILED,         // a crash or a driver error, which the kernel may have caused
    EXECUTOR_TIMED_OUT,      // a timeout, which the kernel may have caused
    EXECUTOR_INTERNAL_ERROR, // a failure of the host or of clgrade
} ExecutorOutcome;

typedef struct {
    // The sanitizer compiles `sources`. It sets `*program`, which the caller owns, or sets it to
    // NULL and adds the compiler's errors to `findings`.
    const Sources *sources;
    Program **program;
    GPtrArray *findings;
    // A device builds `device_source`, which comes from a compiled Program.
    const char *device_source;
    const Program *compiled; // that Program; only a CUDA device needs it
    bool disable_optimization;
    // These two are for a host program's kernels, as in its Sources. Each may be NULL.
    const char *const *options;
    const GPtrArray *modules;
} BuildCommand;

typedef enum { COPY_TO_DEVICE, COPY_FROM_DEVICE } CopyDirection;

typedef struct {
    unsigned first_launch;
    unsigned end_launch;    // one past the last; 0 for the plan's end
    bool inputs_are_loaded; // read-only buffers are not copied in either direction
    bool is_timed;          // caches are flushed first
    double timeout_seconds; // for the launches; 0 for DEVICE_TIMEOUT_SECONDS
} DeviceRun;

typedef struct {
    bool reverse_schedule;
    // Runs only the launch with index `launch`, on a sample of its groups, and does not modify the
    // shared memory.
    bool is_sample;
    unsigned launch;
    uint32_t seed;
    uint64_t steps; // limit for a work-item between barriers; 0 derives it from the plan's work
    bool unlimited_launch;
    bool assumes_initialized; // global buffers get no shadow for uninitialized values
    // Runs the launches from `first_launch` up to `end_launch` (0 for the plan's end), optimized
    // and with only the bounds checks. The only limit is `timeout_seconds` of processor time.
    bool is_fast;
    unsigned first_launch;
    unsigned end_launch;
    double timeout_seconds;
    // Finds the store to the byte at `watched_offset` of the plan's buffer `watched_buffer`. It
    // cannot be combined with `is_fast`.
    bool has_watch;
    unsigned watched_buffer;
    uint64_t watched_offset;
} SanitizeOptions;

// The last store to the watched byte or, if there is none, to the nearest byte that was written.
typedef struct {
    SourceLocation at; // its `file` is NULL if the buffer was not written
    char *item;        // such as "work-item 5"; owned
    unsigned launch_index;
    uint64_t offset; // of that byte
    uint64_t count;  // of the stores to it in that launch
} WatchedStore;

typedef struct {
    bool finished;      // every launch ran to its end
    bool order_matters; // the reverse schedule could give another result
    char *printed;      // the printf output; owned
    uint64_t peak_group_steps;
    uint64_t parallel_group_count; // the only member that depends on the number of threads
    uint64_t exhausted_step_limit; // 0 unless the step budget stopped the run
    bool made_progress;            // work-items were still finishing when the budget ran out
    WatchedStore store;
} SanitizeOutcome;

static inline void sanitize_outcome_clear(SanitizeOutcome *outcome)
{
    g_clear_pointer(&outcome->printed, g_free);
    source_location_clear(&outcome->store.at);
    g_free(outcome->store.item);
    outcome->store = (WatchedStore){};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SanitizeOutcome, sanitize_outcome_clear)

typedef struct {
    // The sanitizer runs `plan` with `options`, replaces `*outcome`, and adds to `findings`.
    const Plan *plan;
    const SanitizeOptions *options;
    SanitizeOutcome *outcome;
    GPtrArray *findings;
    // A device runs the plan that it has loaded, and sets `*seconds` unless that is NULL.
    DeviceRun run;
    double *seconds;
} LaunchCommand;
