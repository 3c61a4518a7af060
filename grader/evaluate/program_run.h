// Runs one case of a built program, confined, in a fresh copy of its workspace. It checks no
// output.
#pragma once

#include "course/program_spec.h"
#include "evaluate/program_build.h"
#include "session/command_types.h"

#include <glib.h>

typedef struct {
    const ProgramRun *run; // Case.run or Case.gpu_run
    const char *secret;    // seeds a case that is not public; NULL in a kit
    DeviceSettings settings;
} ProgramRunOptions;

typedef struct {
    int exit_status;      // -1 unless the program exited by itself
    GPtrArray *findings;  // with source lines
    GPtrArray *summaries; // a RunSummary for each process that called an API
    GBytes *output;       // stdout
    GBytes *diagnostics;  // stderr
    GHashTable *files;    // maps the path of each checked file that it wrote to its GBytes
} ProgramResult;

// Returns the options for `run` of a case with `role`, on the course's GPU. Only the timed case can
// have launches that are checked on a sample of their groups.
ProgramRunOptions program_make_run_options(const Assignment *assignment, const ProgramRun *run,
                                           CaseRole role, const char *secret);

// Returns NULL only with `error`, for an internal error.
ProgramResult *program_run_case(const ProgramBuild *build, const ProgramRunOptions *options,
                                GError **error);
void program_result_free(ProgramResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramResult, program_result_free)

// Returns the stream or file that `check` examines, or NULL if the program wrote none. Borrowed.
GBytes *program_result_get_output(const ProgramResult *result, const OutputCheck *check);

// Returns `program` and the arguments of `run`. The caller frees them.
GStrv program_run_make_command(const ProgramRun *run, const char *program);
