#include "score/performance.h"
#include "course/assignment.h"
#include "model/evidence.h"
#include "model/profile_summary.h"
#include "model/result.h"
#include "model/rubric.h"

#include <math.h>

#define MIN_BASELINE_FACTOR 2.0
#define TIMING_NOISE 1.03 // between two timings of one kernel, beyond their own intervals

// Fractions of the less expensive reference program's counts, below which work may be missing.
#define MIN_DATA_FRACTION 0.4
#define MIN_FLOP_FRACTION 0.4
#define MIN_OPERATION_FRACTION 0.5           // together with too few floating-point operations
#define MIN_INTEGER_OPERATION_FRACTION 0.125 // if the reference has few such operations:
#define MIN_REFERENCE_FLOP_FRACTION 0.01     // of all its operations

// Two times relative to the solution's, each 0 where it is not known.
typedef struct {
    double submission;
    double baseline;
} Ratios;

double performance_compute_fraction(double ratio, double full_marks_at, double baseline_ratio)
{
    if (ratio <= full_marks_at)
        return 1;
    return ratio >= baseline_ratio
               ? 0
               : log(baseline_ratio / ratio) / log(baseline_ratio / full_marks_at);
}

bool performance_range_is_wide(double full_marks_at, double baseline_ratio)
{
    return baseline_ratio >= MIN_BASELINE_FACTOR * full_marks_at;
}

bool performance_may_omit_work(const Assignment *assignment, const Evidence *evidence)
{
    const ProfileTotals *totals = evidence->profile ? evidence->profile->totals : NULL;
    if (!totals || !totals->is_of_program || evidence->is_partial ||
        (assignment->rules->len == 0 && assignment_get_basis(assignment, false) == BASIS_NONE))
        return false;
    const ReferenceCost *solution = &evidence->baseline.solution;
    const ReferenceCost *baseline =
        evidence->baseline.baseline.is_known ? &evidence->baseline.baseline : solution;
    const double flops = fmin(solution->flops, baseline->flops);
    const double lanes = fmin(solution->active_lanes, baseline->active_lanes);
    if (totals->data_sectors <
        MIN_DATA_FRACTION * fmin(solution->data_sectors, baseline->data_sectors))
        return true;
    return flops > MIN_REFERENCE_FLOP_FRACTION * lanes
               ? totals->program.flops < MIN_FLOP_FRACTION * flops &&
                     totals->active_lanes < MIN_OPERATION_FRACTION * lanes
               : totals->active_lanes < MIN_INTEGER_OPERATION_FRACTION * lanes;
}

// Dividing one forecast by another cancels the model's systematic error.
static Ratios get_forecast_ratios(const Evidence *evidence)
{
    const double solution = evidence->baseline.solution.seconds;
    if (solution <= 0)
        return (Ratios){};
    return (Ratios){profile_summary_get_seconds(evidence->profile) / solution,
                    evidence->baseline.baseline.seconds / solution};
}

static const char *explain_unscored_speed(const Assignment *assignment, const Evidence *evidence,
                                          Basis basis, Ratios ratios)
{
    if (basis == BASIS_NONE)
        return "this assignment has no marks for speed";
    if (evidence->is_partial)
        return "speed is marked only in a full run";
    if (ratios.baseline <= 0)
        return basis == BASIS_TIMED
                   ? "times are marked only with the course's reference"
                   : "the assignment has no current forecast.json, so speed is not marked here";
    if (assignment->basis == BASIS_AUTO &&
        !performance_range_is_wide(assignment->full_marks_at, ratios.baseline))
        return "the baseline is too close to the solution on this device, so speed is not marked "
               "here";
    return NULL;
}

// Without this, noise would give a copy of the baseline a few hundredths of a mark half the time.
static bool is_indistinguishable_from_baseline(const Evidence *evidence, Ratios ratios)
{

    return fmax(ratios.submission, evidence->timing.ratio_high) * TIMING_NOISE >= ratios.baseline;
}

static const char *explain_missing_ratio(const Evidence *evidence, Basis basis)
{
    if (!evidence->profile)
        return "speed is marked only when the public and timed cases pass";
    return basis == BASIS_TIMED ? "the kernel takes too long to time"
                                : "the kernel takes too long to profile";
}

SpeedScore performance_score(const Assignment *assignment, const Evidence *evidence)
{
    const Basis basis = assignment_get_basis(assignment, evidence->can_time);
    const Ratios ratios = basis == BASIS_FORECAST
                              ? get_forecast_ratios(evidence)
                              : (Ratios){evidence->timing.ratio, evidence->baseline.timed_ratio};
    const char *reason = explain_unscored_speed(assignment, evidence, basis, ratios);
    const double max_score = reason ? 0 : assignment->performance_marks;
    const bool earns_marks =
        ratios.submission > 0 &&
        (basis != BASIS_TIMED || ratios.submission <= assignment->full_marks_at ||
         !is_indistinguishable_from_baseline(evidence, ratios));
    const double fraction =
        earns_marks ? performance_compute_fraction(ratios.submission, assignment->full_marks_at,
                                                   ratios.baseline)
                    : 0;
    const bool has_baseline = basis != BASIS_NONE && ratios.baseline > 0;
    return (SpeedScore){
        .basis = reason ? BASIS_NONE : basis,
        .ratio = ratios.submission,
        .is_graded = true,
        .score = marks_round(max_score * fraction),
        .max_score = max_score,
        .timing = evidence->timing,
        .full_marks_at = has_baseline ? assignment->full_marks_at : 0,
        .baseline_ratio = has_baseline ? ratios.baseline : 0,
        .reason = g_strdup(
            reason || ratios.submission > 0 ? reason : explain_missing_ratio(evidence, basis)),
    };
}
