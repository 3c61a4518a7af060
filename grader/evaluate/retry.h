// Repeats a run on the device before its failure is attributed to the kernel.
#pragma once

#include "evaluate/state.h"
#include "executor/command.h"

#include <glib.h>

// Runs the student's current plan on the device, and adds to `findings` if the result is wrong.
typedef ExecutorOutcome (*DeviceAttempt)(Evaluation *evaluation, CaseResult *case_result,
                                         GPtrArray *findings, GError **error);

// Calls `attempt`, again after a crash, and again without optimization if PoCL may have
// miscompiled the kernel. If that last attempt succeeds, the submission stays unoptimized;
// otherwise the earlier outcome and findings are returned. `is_known_correct` means that the
// sanitizer ran the full plan and found its output correct. Sets `error` unless the outcome is OK.
ExecutorOutcome retry_on_device(Evaluation *evaluation, CaseResult *case_result,
                                DeviceAttempt attempt, bool is_known_correct, GPtrArray *findings,
                                GError **error);
