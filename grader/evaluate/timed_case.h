// The timed case is too large to sanitize in full. Launches are sanitized on a sample of their
// groups, from the buffers that the device left, and then run on the device.
#pragma once

#include "evaluate/state.h"

#include <glib.h>

bool timed_case_run(Evaluation *evaluation, CaseResult *case_result, bool may_use_device,
                    bool should_time, GError **error);
