// Loads what an evaluator needs for every submission.
#pragma once

#include "evaluate/options.h"

#include <glib.h>

// Loads or measures the scoring baseline, unless it is already known.
bool evaluator_load_scoring_baseline(Evaluator *evaluator, GError **error);
// Records every case now, so that forked processes share them, and stops the solution's worker.
bool evaluator_preload_cases(Evaluator *evaluator, bool skips_speed, GError **error);
