// Profiles one launch of a host program so that no group can hide its work, without changing
// memory. Every group runs once to count its steps. A launch that is too large to replay is divided
// into strata of groups with similar counts, and a random sample of each stratum is scaled up.
#pragma once

#include "model/complete_profile.h"
#include "model/counts.h"
#include "sanitizer/runtime/launch_request.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/worker/loaded_program.h"

#include <glib.h>

// Returns a profile with one launch, which the caller owns, or NULL if the launch did not finish
// within `options->max_steps`. Sets `*usage`. Appends to `accesses`, an array of AccessedRange, the
// ranges accessed in host-mapped allocations, and each buffer argument that the kernel may write.
Profile *complete_profile_run(LoadedProgram *program, const RunState *run,
                              const LaunchRequest *request, const CompleteProfileOptions *options,
                              CompleteProfileUsage *usage, GArray *accesses);
