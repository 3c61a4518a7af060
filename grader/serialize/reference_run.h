// Stores a ReferenceRun as PREFIX.json, and each of its outputs as PREFIX.INDEX.
#pragma once

#include "model/reference_run.h"

#include <glib.h>

// Fails as file_save() does. A reader never sees a part of the files.
bool reference_run_save(const ReferenceRun *run, const char *prefix, GError **error);
// Sets `*run`, which the caller owns, or sets it to NULL if nothing is stored. Fails with
// ERROR_INPUT if the files are damaged or do not have `output_count` outputs.
bool reference_run_load(const char *prefix, guint output_count, ReferenceRun **run, GError **error);
