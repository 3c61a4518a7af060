// Runs the shards as a job array. The submissions are in the store, so nodes need no network.
#pragma once

#include "batch/state.h"

#include <glib.h>

// Submits the pending work and waits for it. Fails with ERROR_SYSTEM if Slurm rejects the job or no
// task starts grading.
bool slurm_run(Batch *batch, GError **error);
