// Times the recorded launches of a submission to a program assignment.
#pragma once

#include "evaluate/state.h"
#include "model/replay.h"

#include <glib.h>

// Whether this evaluation replays the timed case on its device.
bool program_timing_is_needed(const Evaluation *evaluation);

// Takes ownership of `replay`, which is from a run that passed `case_result`. Sets the timing of
// `evaluation`, and the measurement of its profile. If the launches cannot be replayed, speed is
// marked by forecast where the assignment allows that. Otherwise, and if the device disagrees with
// the sanitizer, the case needs review. Returns false for an internal error.
bool program_timing_run(Evaluation *evaluation, Replay *replay, CaseResult *case_result,
                        GError **error);
