// Adds and compares the profiles of launches.
#pragma once

#include "model/counts.h"
#include "model/forecast.h"

// Secret data may cost this factor more than public data.
#define DATA_TOLERANCE 1.1

// Appends a copy of `original` to `profile`.
void profile_add_launch_copy(Profile *profile, const LaunchProfile *original);
// Adds the counts of each line of `addend`, and its histogram, to `sum`.
void launch_add_counts(LaunchProfile *sum, const LaunchProfile *addend);
void launch_multiply_counts(LaunchProfile *launch, double line_factor, double histogram_factor);
// Adds the time and the bounds of a later launch to `sum`, whose bottleneck it does not update.
void forecast_add(Forecast *sum, const Forecast *addend);

CriticalPath critical_path_multiply(CriticalPath critical_path, double factor);

// Returns the sum of the counts of every launch.
Counts profile_sum_counts(const Profile *profile);
// Whether `counts` has more instructions, sectors, passes or atomics than DATA_TOLERANCE allows.
bool counts_exceed(const Counts *counts, const Counts *limit);
