// What the solution of a program assignment does in one run.
#pragma once

#include "model/device_activity.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    // A GBytes for each of the run's output checks; empty unless the check expects the solution's.
    GPtrArray *outputs;
    DeviceActivity *activity;
    bool depends_on_kernels; // the checks fail if the kernels are skipped
    uint64_t value_checks;   // those that then find wrong numbers; see CheckOutcome
} ReferenceRun;

// The result has no outputs. Takes ownership of `activity`.
ReferenceRun *reference_run_new(DeviceActivity *activity);
void reference_run_free(ReferenceRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReferenceRun, reference_run_free)
