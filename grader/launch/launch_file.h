// Executes the steps of a student's launch file for one case.
#pragma once

#include "model/limits.h"
#include "model/plan.h"
#include "model/program.h"

#include <glib.h>

// Returns a new plan with the buffers of `base`, and the scratch buffers and launches that `text`
// declares. Appends to `findings` and returns NULL if `text` is invalid.
Plan *launch_file_make_plan(const Plan *base, const char *path, const char *text,
                            const Program *program, const GpuLimits *limits, GPtrArray *findings);
