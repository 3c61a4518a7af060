// Converts a profile into the summary that evidence and results contain.
#pragma once

#include "model/counts.h"
#include "model/gpu.h"
#include "model/plan.h"
#include "model/profile_summary.h"
#include "model/program.h"
#include "model/sources.h"

#include <stddef.h>

// The caller owns the result, which has no totals.
ProfileSummary *profile_summarize(const Gpu *gpu, const Profile *profile, ProfileMethod method,
                                  const Sources *sources, Language language);
// Like profile_summarize(), for an assignment's `plan`. The advice is limited to what the student
// may change in its launches.
ProfileSummary *profile_summarize_plan(const Gpu *gpu, const Profile *profile, ProfileMethod method,
                                       const Sources *sources, const Plan *plan);
// `profile` must cover every work-group. The caller stores the result in a summary.
ProfileTotals *profile_compute_totals(const Gpu *gpu, const Profile *profile, size_t data_bytes);
