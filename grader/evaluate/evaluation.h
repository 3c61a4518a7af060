// Evaluates one submission: every case under the sanitizer first, then the profile, then the clean
// cases on the device, then the timed case and its gpu size.
#pragma once

#include "evaluate/options.h"
#include "model/evidence.h"
#include "model/sources.h"
#include "submission/read_result.h"

#include <glib.h>

// Neither function fails: an internal error is recorded in the evidence, which the caller frees.
Evidence *evaluate_path(Evaluator *evaluator, const char *path, ReadMode mode,
                        const EvaluationOptions *options);
// `sources` is NULL for a missing submission.
Evidence *evaluate_sources(Evaluator *evaluator, Sources *sources,
                           const EvaluationOptions *options);
