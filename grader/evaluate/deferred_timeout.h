// Decides whether a kernel that exhausted the sanitizer's step budget may only be slow.
#pragma once

#include "evaluate/state.h"
#include "executor/command.h"

#include <glib.h>

// Call it after each sanitizer run of a full case. If the kernel may only be slow, it moves the
// timeout finding from the case's findings to `deferred_timeout`.
void defer_timeout_if_slow(Evaluation *evaluation, CaseResult *case_result,
                           const SanitizeOutcome *outcome);
