// Profiles one launch of a host program on a sample of its groups, without changing memory.
#pragma once

#include "model/counts.h"
#include "sanitizer/runtime/launch_request.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/worker/loaded_program.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    Profile *profile; // NULL if the kernel could not be traced
    // If the first group exhausted its steps, how many it had; otherwise 0.
    int64_t partial_steps;
    // For such a sample: the part of a warp that ran, if less than one did.
    double warp_fraction;
    // How many work-items divide the group's steps, if the sample covers a prefix of one
    // work-item's time; 0 if it covers all of it.
    double concurrent_item_count;
} LaunchSample;

void launch_sample_clear(LaunchSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaunchSample, launch_sample_clear)

// Traces groups of `request` on a copy of the memory of `run`, until their logs have `log_words`.
void launch_profile_sample(LoadedProgram *program, const RunState *run,
                           const LaunchRequest *request, uint64_t log_words, LaunchSample *sample);
// Extrapolates a partial sample to a group of `group_steps`. Returns whether there is a profile.
bool launch_profile_complete(LaunchSample *sample, int64_t group_steps);
// A sample's groups are far apart, so it does not show that neighbors share data in the L2 cache.
// Limits the memory traffic of `launch` to the size of the allocations that `run` has accessed.
void launch_profile_limit_memory(LaunchProfile *launch, const RunState *run);
