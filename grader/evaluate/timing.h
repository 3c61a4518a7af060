// Times two programs in alternating pairs, so that load on the host affects them equally.
#pragma once

#include "evaluate/instance.h"
#include "evaluate/replay_instance.h"
#include "evaluate/statistics.h"
#include "executor/command.h"
#include "executor/opencl/info.h"
#include "model/calibration.h"
#include "model/evidence.h"

#include <glib.h>

typedef struct {
    Estimate seconds[2];
    Estimate ratio; // of the first program's time to the second's
    size_t pairs;
    bool is_stable;
    size_t failed_index; // of the program whose run failed, if one did
} Timing;

// `has_solution` means that the second program was the solution.
CaseTiming timing_summarize(const Timing *timing, bool has_solution);
// Stores the timing of the baseline against the solution in `timings`, whose other members it
// zeroes. Fails with ERROR_COURSE if it is unstable.
bool timing_to_reference(const Timing *timing, const DeviceInfo *device, ReferenceTimings *timings,
                         GError **error);

// Alternates two programs with loaded plans; the second may be NULL. Each run's outputs are
// checked, and a wrong one ends the timing with a finding. With `is_precise`, the timing repeats
// until it is stable. Sets `error` unless the outcome is OK.
ExecutorOutcome timing_measure(ProgramInstance *const programs[2], bool is_precise, Timing *timing,
                               GPtrArray *findings, GError **error);
// The same for two loaded replays. A wrong output is EXECUTOR_FAILED.
ExecutorOutcome timing_measure_replays(ReplayInstance *const replays[2], bool is_precise,
                                       Timing *timing, GError **error);
