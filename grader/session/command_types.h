// The arguments and results of the commands in commands.h, queue.h and event.h.
#pragma once

#include "model/finding.h"
#include "model/gpu.h"
#include "model/kernel_launch.h"
#include "model/limits.h"
#include "model/memory_box.h"
#include "model/program.h"
#include "model/replay.h"
#include "profile/program_profile.h"
#include "session/host.h"

#include <stddef.h>
#include <stdint.h>

// The global memory that the device reports and provides.
#define DEVICE_MEMORY_BYTES ((uint64_t)8 << 30)

typedef struct Audit Audit;

// What the sessions of a run add their commands to. Either member may be NULL.
typedef struct {
    ProgramProfile *profile;
    Replay *replay;
} RunMeasurement;

typedef struct {
    Gpu gpu;
    GpuLimits limits;
    bool checks_all_groups;
    FindingKindSet tolerated_kinds; // errors that are reported, but do not fail a launch
    double
        max_cpu_seconds; // of all launches of a session, or it fails with ERROR_LIMIT; 0 for none
    Audit *audit;        // see audit.h; may be NULL
    RunMeasurement measurement;
} DeviceSettings;

// An API call, for findings.
typedef struct {
    const char *function; // static, such as "clEnqueueReadBuffer"
    HostSite site;
    Language language; // selects the words of messages
} ApiCall;

typedef enum { RESIDENCE_DEVICE, RESIDENCE_PINNED_HOST, RESIDENCE_MANAGED } Residence;

typedef struct Queue Queue;

// A command, or a user event. It is reference-counted.
typedef struct Event Event;

typedef enum {
    COMMAND_MARKER,  // completes after `waits`, or after all earlier commands if there are none
    COMMAND_BARRIER, // a marker that later commands of an out-of-order queue also wait for
    COMMAND_COPY,    // between any two of host memory and allocations
    COMMAND_FILL,
    COMMAND_LAUNCH,
    // The host reads `from` or writes `to` directly in the arena, as through a mapping. It moves no
    // bytes, but is checked, timed and marked as initialized like a transfer.
    COMMAND_HOST_ACCESS,
    // A marker that moves the box `to` to the device, or the box `from` to the host, ahead of its
    // use. Only a profiler counts that transfer.
    COMMAND_PREFETCH,
    COMMAND_HOST_FUNCTION, // ends when the caller passes its event to session_complete_event()
} CommandKind;

// session_enqueue() copies what a command points to.
typedef struct {
    CommandKind kind;
    ApiCall call;
    Event *const *waits;
    unsigned wait_count;

    BoxOrigin to;
    BoxOrigin from;
    BoxOrigin mapping; // optional: host memory that is invalid until the command has ended
    BoxExtent extent;
    bool is_pinned;       // the host's side is page-locked, which makes the transfer faster
    bool captures_source; // the host's bytes are read during session_enqueue()
    bool is_blocking;     // the caller waits before it returns, so host memory needs no watch
    const void *pattern;  // of a fill
    size_t pattern_size;
    KernelLaunch launch;
    bool records_accesses; // for event_get_accesses()
} Command;

// EVENT_RUNNING is only for a host function whose predecessors have completed.
typedef enum { EVENT_PENDING, EVENT_RUNNING, EVENT_COMPLETE, EVENT_FAILED } EventState;

// Seconds on the simulated device's clock, from the forecasts. Valid once the event is complete.
typedef struct {
    double queued;
    double start;
    double end;
} EventTimes;

typedef enum { DEVICE_OK, DEVICE_FAULTED, DEVICE_ASSERTED, DEVICE_TIMED_OUT } DeviceStatus;
