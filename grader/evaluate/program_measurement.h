// Runs a built program with a profile or a recording of its launches.
#pragma once

#include "course/assignment.h"
#include "evaluate/program_build.h"
#include "evaluate/program_run.h"
#include "profile/program_profile.h"
#include "session/command_types.h"

#include <glib.h>

// Returns an empty profile for `assignment`. If it is marked, `secret` chooses its samples, and may
// be NULL.
ProgramProfile *program_profile_new_for_assignment(const Assignment *assignment,
                                                   const char *secret);

// program_run_case(), which also adds the run to `measurement`. The limits on time are extended by
// what that can take.
ProgramResult *program_measure_case(const ProgramBuild *build, const ProgramRunOptions *options,
                                    RunMeasurement measurement, GError **error);
