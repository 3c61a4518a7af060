// Estimates the run time of a profile. Each unit of the GPU gives a lower bound on the time, and
// the largest bound is the bottleneck.
#pragma once

#include "model/counts.h"
#include "model/forecast.h"
#include "model/gpu.h"

Forecast forecast_profile(const Gpu *gpu, const Profile *profile);
Forecast forecast_line(const Gpu *gpu, const LaunchProfile *launch, const LineProfile *line);
double forecast_arithmetic(const Gpu *gpu, const Counts *counts); // in seconds

// Returns the factor by which the time on the GPU usually differs from `forecast`, which is that of
// `profile`, at most. Returns 0 if there is no such bound.
double forecast_estimate_error(const Gpu *gpu, const Profile *profile, const Forecast *forecast);
// Returns how many times each of the launch's `updates` fails, on average.
double forecast_update_retries(const Gpu *gpu, const LaunchProfile *launch);

// Returns the duration of `critical_path` in seconds.
double forecast_critical_path(const Gpu *gpu, const LaunchProfile *launch,
                              CriticalPath critical_path);
