// Evaluates a submission to a program assignment: builds it, runs and checks each case, and then
// tests that the correct outputs come from its kernels.
#pragma once

#include "evaluate/state.h"

#include <glib.h>

// Fills the findings and the case results of `evaluation`, whose submission must have sources.
// Returns false only with `error`, for an internal error.
bool program_evaluate(Evaluation *evaluation, GError **error);
