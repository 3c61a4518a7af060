// What a submission's code earned by itself, for comparing it with others. Penalties, overrides and
// manual marks are personal, and never change it.
#pragma once

#include "model/result.h"

// The marks of a homework's part are scaled to its weight.
typedef struct {
    bool is_graded; // clgrade gave a mark to every assignment
    bool is_ranked; // it is graded and passed, so it has a row on the leaderboard
    double score;
    double max_score;
    // The time as a multiple of the solution's; for a homework, the geometric mean over the parts
    // that mark speed. NaN if speed is not marked, or a time is missing.
    double ratio;
} Standing;

Standing standing_compute(const Result *result);
// Whether `result` has a mark only because an override set one.
bool standing_is_replaced(const Result *result);
