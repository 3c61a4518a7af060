// On a CPU the timed case runs at its cpu size, while the forecast is for its gpu size. This checks
// the gpu size there too, so that a kernel that is wrong on the GPU earns no speed marks.
// A function with an `error` returns false only for an internal error.
#pragma once

#include "evaluate/options.h"
#include "evaluate/state.h"
#include "model/counts.h"
#include "model/plan.h"
#include "model/profile_summary.h"

#include <glib.h>

// Whether the timed case has a gpu size that the evaluator's device does not run as the timed case.
bool gpu_size_needs_check(const Evaluator *evaluator);

// Chooses the method from the counts of `profile`, which is of `plan`, so that it is the same on
// every machine.
GpuSizeMethod gpu_size_choose_method(const Plan *plan, const Profile *profile);
// Whether the check of `plan` fits into the memory of every supported platform.
bool gpu_size_fits_smallest_host(const Plan *plan);

// Starts generating the case in the background, if that costs little memory.
bool gpu_size_prefetch(Evaluator *evaluator, GError **error);
// Generates the case now and keeps it, for an evaluator that serves many submissions.
bool gpu_size_preload(Evaluator *evaluator, GError **error);

// Checks the profiled submission. If it fails, sets the verdict of the timed case's `case_result`.
bool gpu_size_check(Evaluation *evaluation, CaseResult *case_result, GError **error);
