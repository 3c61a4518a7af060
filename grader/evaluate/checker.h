// Compiles a course's checkers, and runs them confined, since they parse a student's output. The
// calling convention is in docs/programs.md.
#pragma once

#include "evaluate/program_run.h"

#include <glib.h>

typedef struct Checkers Checkers;

// `assignment` must outlive the result.
Checkers *checkers_new(const Assignment *assignment);
void checkers_free(Checkers *checkers);

// Compiles the checker of `run`, unless there is none or it is compiled. Fails with ERROR_COURSE.
bool checkers_prepare(Checkers *checkers, const ProgramRun *run, GError **error);
// Runs the checker of `options->run` on `result`, which must have every checked file. Adds a
// `wrong-output` if it rejects the output, and an `unverified` if the checker itself fails.
bool checkers_run(Checkers *checkers, const ProgramRunOptions *options, const ProgramResult *result,
                  GPtrArray *findings, GError **error);
