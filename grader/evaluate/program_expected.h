// What the solution of a program assignment does in each case. A run is made once, and then read
// from the user's cache directory. A kit has no solution, so it stores the runs that are public.
#pragma once

#include "course/assignment.h"
#include "evaluate/checker.h"
#include "evaluate/program_build.h"
#include "evaluate/program_run.h"
#include "model/reference_run.h"

#include <glib.h>

// In a kit's assignments/NAME/.
#define EXPECTED_OUTPUT_DIRECTORY "expected-output"

typedef struct ProgramExpected ProgramExpected;

// `assignment` must outlive the result.
ProgramExpected *program_expected_new(const Assignment *assignment);
void program_expected_free(ProgramExpected *expected);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramExpected, program_expected_free)

// Sets `*run`, which `expected` owns, to the solution's run with `options`. It is NULL if the
// course has neither a solution nor that run, and no check needs it. Fails with ERROR_COURSE if the
// solution does not pass; that message can quote a hidden case's data.
bool program_expected_get_run(ProgramExpected *expected, const ProgramRunOptions *options,
                              const ReferenceRun **run, GError **error);
// The same for `test->run`. `secret` may be NULL.
bool program_expected_get_case(ProgramExpected *expected, const Case *test, const char *secret,
                               const ReferenceRun **run, GError **error);
// Loads the run and the checker of every case. `secret` may be NULL.
bool program_expected_preload(ProgramExpected *expected, const char *secret, GError **error);

// Returns the solution's build, which `expected` owns, or NULL with `error`.
const ProgramBuild *program_expected_get_solution(ProgramExpected *expected, GError **error);
// Removes that build, whose workspace forked processes must not share.
void program_expected_release_solution(ProgramExpected *expected);
// Borrowed.
Checkers *program_expected_get_checkers(const ProgramExpected *expected);

// Writes the runs of the public cases and of the timed case, without the secret, into `directory`.
bool program_expected_export(const Assignment *assignment, const char *directory, GError **error);
