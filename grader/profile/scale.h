// Extrapolates the profile of a large launch from a full run of a small launch and a sampled run of
// the large one.
#pragma once

#include "model/counts.h"
#include "model/gpu.h"

// How many times larger one launch is than another.
typedef struct {
    double work;
    double data;
    double groups;
} Growth;

// Whether a launch has a group so much slower than the mean that a sample would be misleading.
bool profile_is_uneven(const Gpu *gpu, const Profile *profile);

// Scales the memory traffic of `launch` down to at most `read_sectors` and `written_sectors`.
void launch_limit_memory(LaunchProfile *launch, double read_sectors, double written_sectors);

// Corrects `sample` for the data reuse between groups, which only the `full` run measures.
void launch_correct_sample(LaunchProfile *sample, const LaunchProfile *full, Growth growth);

// Earlier launches of a sample ran only in part, so addresses computed from their results are
// invalid. Lines with indirect requests take their access pattern from the `full` run.
void launch_copy_indirect_lines(LaunchProfile *sample, const LaunchProfile *full);

// Appends `full`, scaled by `growth`, to `large`. `sample` is of the large launch, and may be NULL.
void profile_add_extrapolated(Profile *large, const Gpu *gpu, const LaunchProfile *full,
                              const LaunchProfile *sample, Growth growth);

// If `sample` has far less memory traffic than `grown`, assumes that one unsampled group of each
// launch does all the work.
void profile_assign_missing_work(Profile *grown, const Profile *sample);
