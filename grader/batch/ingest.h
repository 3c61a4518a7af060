// The first stage of a batch: reads each student's files, as of their deadline, into the store.
#pragma once

#include "batch/state.h"
#include "model/roster.h"

#include <glib.h>

// Sets `batch->roster`. `earlier` is the class of the previous run, or NULL; the students and parts
// that are still needed are moved out of it. Fails if the source of the class cannot be read.
bool ingest_class(Batch *batch, Roster *earlier, GError **error);
