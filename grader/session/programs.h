// The programs that a session has built, and the totals of their kernels' launches.
#pragma once

#include "executor/virtual_device.h"
#include "model/counts.h"
#include "model/kernel_launch.h"
#include "model/run_summary.h"
#include "model/sources.h"
#include "session/allocations.h"

#include <glib.h>

typedef struct {
    const char *name; // interned
    KernelRuns runs;  // without `name` and `profile`
    Profile *longest; // of the longest launch; may be NULL
    double longest_seconds;
    bool is_longest_sampled;
    bool has_timed_out;
} KernelRecord;

// It outlives the device's program, for the summary.
typedef struct {
    const BuiltProgram *built; // NULL once it is released
    unsigned reference_count;
    Language language;
    Sources *sources; // the first unit, with the files of all
    KernelRecord *kernels;
    unsigned kernel_count;
} ProgramRecord;

typedef struct {
    Allocations *allocations;
    GPtrArray *records; // of ProgramRecord
    GHashTable *by_id;  // those that are not released
} Programs;

void programs_init(Programs *programs, Allocations *allocations);
void programs_clear(Programs *programs);

// Records `built` with one reference, and its variables. `units` is an array of Sources.
void programs_add(Programs *programs, const BuiltProgram *built, const GPtrArray *units);
// The program must not be released.
ProgramRecord *programs_get(const Programs *programs, ProgramId id);
KernelRecord *programs_get_kernel(const Programs *programs, const KernelLaunch *launch);
// The last reference releases the device's program. Ignores an unknown `id`.
void programs_unref(Programs *programs, ProgramId id);

void kernel_record_add_launch(KernelRecord *kernel, const Range *range, const LaunchResult *result);
