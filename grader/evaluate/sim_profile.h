// Profiles a .sim file: every work-group, unless that would take minutes.
#pragma once

#include "evaluate/sim_run.h"
#include "model/gpu.h"
#include "model/profile_summary.h"
#include "model/sources.h"

#include <glib.h>

// Sanitizes the launch too, and leaves `summary` NULL if that finds an error.
bool sim_profile(SimRun *run, const Gpu *gpu, const Sources *sources, ProfileSummary **summary,
                 GPtrArray *findings, GError **error);
