// The state that the files of session/ share for a host program.
#pragma once

#include "executor/virtual_device.h"
#include "session/allocations.h"
#include "session/command_types.h"
#include "session/finding_log.h"
#include "session/host.h"
#include "session/order.h"
#include "session/programs.h"
#include "session/races.h"
#include "session/session.h"
#include "session/timeline.h"
#include "session/transfer_log.h"
#include "session/watches.h"

#include <glib.h>

// The dependency graph of the commands that have not completed. scheduler.c maintains it.
typedef struct {
    Chains chains;
    VectorClock host_clock; // the commands that the host has waited for
    VectorClock completed_clock;
    double host_seconds; // the end of the last command that the host has waited for
    double completed_seconds;
    GQueue pending;                      // of Event, oldest first; holds a reference to each
    GQueue user_events;                  // incomplete; holds a reference to each
    GQueue pending_accesses[MAX_CHAINS]; // the pending commands that access memory
    GTree *ready;                        // those whose predecessors have completed, oldest first
    GTree *runnable;                     // the ready commands that a wait needs
    unsigned pending_launch_count;
    uint64_t captured_bytes; // of pending commands
} Scheduler;

typedef struct Profiler Profiler;
typedef struct LaunchRecorder LaunchRecorder;

struct SessionState {
    Host *host;
    const DeviceSettings *settings;
    VirtualDevice *device;
    GError *error;
    DeviceStatus device_status;
    bool has_program_ended;
    bool has_read_event_times;
    FindingLog *findings;
    Allocations allocations;
    Programs programs;
    Scheduler scheduler;
    GHashTable *queues;
    unsigned last_queue_id;
    AccessHistory history;
    Watches watches;
    TransferLog transfers;
    Timeline engines[ENGINE_COUNT];
    Profiler *profiler;       // may be NULL
    LaunchRecorder *recorder; // may be NULL
};
