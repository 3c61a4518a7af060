// A host program that runs confined, with a fixed clock and within limits.
#pragma once

#include "hostapi/program.h"
#include "model/finding.h"
#include "model/sources.h"
#include "sandbox/confined_process.h"
#include "sandbox/workspace.h"

#include <glib.h>

// toolchain_install() must have filled the workspace.
typedef struct {
    const Workspace *workspace;
    const char *subdirectory;       // of the workspace, to run in; may be NULL
    CommandLimits limits;           // device memory counts as memory
    int64_t clock;                  // the Unix time that the program reads, and its seed; positive
    const Sources *sources;         // its text files, which name the kernels that it builds
    const char *const *environment; // additions, as "NAME=VALUE"; may be NULL
    GBytes *input;                  // its stdin; may be NULL
} ProgramSandbox;

// Borrows `sandbox`. Fails with ERROR_SYSTEM.
HostProgram *confined_program_new(const ProgramSandbox *sandbox, GError **error);

// Adds the error that `subject`, such as "the build", exceeded `limit`, and returns it.
Finding *findings_add_exceeded_limit(GPtrArray *findings, const char *subject, ExceededLimit limit,
                                     const CommandLimits *limits);
