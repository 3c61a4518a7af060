// Distinguishes a slow kernel from one that never ends. When the sanitizer's step budget runs out
// on a kernel that may only be slow, its timeout finding is deferred and the device decides the
// case.
#pragma once

#include "evaluate/state.h"

#include <glib.h>

// Gives the verdict on a case with a deferred timeout, for the student's current plan.
bool slow_case_decide(Evaluation *evaluation, CaseResult *case_result, GError **error);

// Gives the verdict on the timed case after `device_error`, a timeout on the device.
bool slow_case_decide_timed(Evaluation *evaluation, CaseResult *case_result,
                            const GError *device_error, GError **error);
