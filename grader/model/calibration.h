// What `clgrade calibrate` measures of an assignment's solution and baseline.
#pragma once

#include "model/device_identity.h"
#include "model/evidence.h"
#include "model/plan.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    DeviceIdentity device;
    double solution_seconds;
    double baseline_seconds;
    double baseline_ratio; // the median; 0 if there are no timings
    double ratio_low;
    double ratio_high;
    unsigned pair_count;
    int64_t data_bytes;
    double copy_rate; // in bytes per second
} ReferenceTimings;

typedef struct {
    const char *gpu_name;  // interned
    unsigned llvm_version; // of the optimizer that the counts depend on; 0 if it is not recorded
    unsigned model;        // of the forecast
    ReferenceCost solution;
    ReferenceCost baseline;
    Plan *gpu_plan; // the timed case at its gpu size, without data; owned; may be NULL
} ReferenceForecast;

static inline void reference_forecast_free(ReferenceForecast *forecast)
{
    g_clear_pointer(&forecast->gpu_plan, plan_free);
    g_free(forecast);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReferenceForecast, reference_forecast_free)
