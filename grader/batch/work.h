// Measures what the store is missing: first in parallel, and then, one at a time, the timings and
// the runs that a concurrent kernel may have disturbed.
#pragma once

#include "batch/state.h"

#include <glib.h>

// Loads the pinned device, if there is one, and creates a result cache for each part.
bool work_open_caches(Batch *batch, GError **error);
// Counts the kernels and baselines for which the store is missing a measurement.
size_t work_count_pending(const Batch *batch);
// Fails with ERROR_DEVICE if the device is of another kind than the pinned one.
bool work_run_pending(Batch *batch, GError **error);
