// Changes to a score after it is computed from the evidence. Each is listed in the result.
#pragma once

#include "course/policy.h"
#include "model/result.h"

#include <glib.h>

void adjust_for_lateness(Result *result, int days, double percent_per_day);
// `override` may be NULL.
void adjust_by_override(Result *result, const Override *override);
// Raises the score to at least `fraction` of the maximum.
void adjust_to_floor(Result *result, double fraction);
// Combines `parts`, which has a Result for each of the policy's parts, into the overall result.
// Moves the elements out of `parts`, and keeps a reference to `manual_scores`, which is NULL where
// manual parts are left out of the maximum. The caller frees the result.
Result *score_parts(const Policy *policy, GPtrArray *parts, GPtrArray *manual_scores);
