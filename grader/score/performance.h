// Scores speed, from measured times or from forecasts.
#pragma once

#include "course/assignment.h"
#include "model/evidence.h"
#include "model/result.h"

// Returns the fraction of the marks, from 0 to 1. Each parameter is a time relative to the
// solution's.
double performance_compute_fraction(double ratio, double full_marks_at, double baseline_ratio);
// Whether the baseline is slow enough that noise cannot decide a mark.
bool performance_range_is_wide(double full_marks_at, double baseline_ratio);
// The caller frees the result's `reason`.
SpeedScore performance_score(const Assignment *assignment, const Evidence *evidence);

// Whether a program's kernels do so much less than the reference's that the host may have done
// their work, in an assignment where that would earn marks.
bool performance_may_omit_work(const Assignment *assignment, const Evidence *evidence);
