// Profiles a correct kernel. A case of modest size runs in full, which gives the rules their counts
// and cannot hide work. The forecast is for the timed size on a GPU, from a sample of its groups.
#pragma once

#include "evaluate/instance.h"
#include "evaluate/options.h"
#include "evaluate/state.h"
#include "model/profile_summary.h"
#include "model/sources.h"

#include <glib.h>

typedef struct {
    ProfileSummary *summary; // owned by the caller; NULL if the run found errors
    GpuSizeMethod gpu_size_method;
} ProfileResult;

// Sets `result`, or else adds findings: it runs a case in full that was only sampled before.
// `is_reference` skips the defence against kernels that recognize the public data.
bool profiling_run(Evaluator *evaluator, ProgramInstance *instance, const Sources *sources,
                   bool is_reference, ProfileResult *result, GPtrArray *findings, GError **error);

// Profiles the submission, unless it has been profiled.
bool evaluation_ensure_profile(Evaluation *evaluation, GError **error);
