// Runs a harness in a child process, so that its crash, exit or endless loop becomes an error
// and its output on stdout cannot corrupt a report.
#pragma once

#include "course/recorder.h"
#include "model/plan.h"

#include <glib.h>

#define HARNESS_TIMEOUT_SECONDS 240 // of processor time, for one case

typedef struct Recording Recording;

// Starts the harness and returns at once.
Recording *recording_start(Harness harness, const HarnessInput *input, GError **error);
// Waits for the harness and returns its plan, which the caller owns. Call it at most once. Sets
// ERROR_COURSE if the harness fails.
Plan *recording_finish(Recording *recording, GError **error);
// Kills the harness if it is still running.
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

// Starts a recording and waits for it.
Plan *plan_record(Harness harness, const HarnessInput *input, GError **error);
