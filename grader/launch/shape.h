// Computes the range of each launch, and checks its kernel against the limits of the course's GPU,
// whichever device runs it.
#pragma once

#include "model/limits.h"
#include "model/plan.h"
#include "model/program.h"

#include <glib.h>

// Sets `launch->range` and `launch->group_span`. Appends to `findings` and returns false if the
// kernel does not match the launch or exceeds `limits`.
bool launch_shape(const Plan *plan, Launch *launch, const Program *program, const GpuLimits *limits,
                  GPtrArray *findings);

// Returns a new plan that shares the buffers of `base`, with launch_shape() applied to a copy of
// each launch. Appends to `findings` and returns NULL if a launch is rejected.
Plan *plan_shape(const Plan *base, const Program *program, const GpuLimits *limits,
                 GPtrArray *findings);
