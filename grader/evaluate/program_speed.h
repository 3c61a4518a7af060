// The profile, the forecast and the time of a submission to a program assignment. They come from
// the runs whose outputs are checked, so a program cannot do less when it is measured.
#pragma once

#include "course/program_spec.h"
#include "evaluate/program_build.h"
#include "evaluate/state.h"
#include "session/command_types.h"

#include <glib.h>

typedef struct ProgramSpeed ProgramSpeed;

// Borrows `evaluation`. The caller frees the result with program_speed_free().
ProgramSpeed *program_speed_new(Evaluation *evaluation);
void program_speed_free(ProgramSpeed *speed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramSpeed, program_speed_free)

// Returns what the checked execution of `run` is to be added to. `speed` owns its members.
RunMeasurement program_speed_get_measurement(const ProgramSpeed *speed, const ProgramRun *run);
// After the cases: returns the timed case's gpu size if that must run too, and otherwise NULL.
const ProgramRun *program_speed_get_gpu_run(const ProgramSpeed *speed);
// After the final verdicts: sets the profile and the timing of the evaluation, if its public and
// timed cases have passed. Returns false for an internal error.
bool program_speed_finish(ProgramSpeed *speed, const ProgramBuild *build, GError **error);
