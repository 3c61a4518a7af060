// Observes the data that one run of a host program exchanges with the device, and can interfere
// with it, to show whether the program's output depends on its kernels. One audit serves all
// sessions of the run.
#pragma once

#include "executor/virtual_device.h"
#include "model/device_activity.h"
#include "model/memory_box.h"
#include "session/allocations.h"
#include "session/command_types.h"

#include <glib.h>
#include <stdint.h>

// All members are zero for a run that is only observed.
typedef struct {
    bool skips_kernels;
    bool corrupts_results; // except echoes
    // Of uint64_t, as from audit_get_echoes(): the uploads to corrupt. Borrowed; may be NULL.
    const GArray *corrupted_inputs;
    // The host sees `corrupted_inputs` in shared memory too; otherwise only kernels do.
    bool corrupts_host_view;
    // Wrong results can keep an iteration from converging, so the run ends at this many launches.
    int64_t launch_limit;
    // Counts the work of every group. A forecast's sample can miss the groups that do the work.
    bool profiles_all_groups;
} Interference;

Audit *audit_new(Interference interference);
void audit_free(Audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)

// Borrowed.
const DeviceActivity *audit_get_activity(const Audit *audit);
// Borrowed: the digest of each upload that came back as a result.
const GArray *audit_get_echoes(const Audit *audit);

// A session calls the remaining functions, which accept NULL for `audit`. Each box is in an
// allocation: the one that the host has just written, or is about to read.
void audit_record_upload(Audit *audit, const Allocations *allocations, BoxOrigin origin,
                         BoxExtent extent);
void audit_record_download(Audit *audit, const Allocations *allocations, BoxOrigin origin,
                           BoxExtent extent);
// Returns whether the kernel may run. Sets ERROR_LIMIT at the launch limit.
bool audit_begin_launch(Audit *audit, const Allocations *allocations, const KernelLaunch *launch,
                        GError **error);
void audit_end_launch(Audit *audit, const Allocations *allocations, const LaunchResult *result);
