// Compares the sanitizer's results on different numbers of threads.
#pragma once

#include "executor/command.h"
#include "executor/sanitizer_client.h"
#include "model/plan.h"

#include <glib.h>
#include <stdint.h>

// sanitizer_run(), after running `plan` from the same `memory` on 16 and on 2 threads. Asserts that
// all runs give the same findings, output, memory, steps and coverage. Returns how many groups ran
// concurrently on 16 threads.
uint64_t sanitize_on_each_thread_count(Sanitizer *sanitizer, uint8_t *memory, const Plan *plan,
                                       const SanitizeOptions *options, SanitizeOutcome *outcome,
                                       GPtrArray *findings);
