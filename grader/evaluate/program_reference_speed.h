// The speed of a program assignment's solution and baseline. A finding in either, or a launch that
// cannot be timed, is an ERROR_COURSE.
#pragma once

#include "course/assignment.h"
#include "evaluate/options.h"
#include "evaluate/replay_instance.h"
#include "model/calibration.h"
#include "model/evidence.h"

#include <glib.h>

// Sets `*cost` from the profiled case of `variant`, which is "solution" or "baseline". The cost
// stays unknown if no marks need it. Only marks for speed require the variant to exist.
bool program_forecast_reference(const Assignment *assignment, const char *variant,
                                ReferenceCost *cost, GError **error);

// Returns the size of the timed case that `device` times.
const ProgramRun *program_get_timed_run(const Assignment *assignment, const DeviceInfo *device);
// Returns the solution's launches, loaded on the evaluator's device. `evaluator` owns them.
ReplayInstance *program_load_solution(Evaluator *evaluator, GError **error);
// Times the baseline against the solution.
bool program_calibrate(Evaluator *evaluator, ReferenceTimings *timings, GError **error);
