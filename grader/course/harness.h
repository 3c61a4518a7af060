// Compiles and loads a harness on demand, so a new assignment needs no rebuild of clgrade.
#pragma once

#include "course/assignment.h"
#include "course/recorder.h"
#include "util/arithmetic.h"

#include <glib.h>

#define MAX_HARNESS_BYTES (64 * MIB) // of harness.c, and of each file that it includes

typedef struct {
    Harness entry;
    GPtrArray *included_paths; // apart from system headers
    bool reads_external_data;  // it may read files, the environment or the clock
    bool reads_data_files;     // through harness.h; implies `reads_external_data`
} HarnessLibrary;

// Compiles the assignment's harness.c and loads it. The result is valid until the process exits.
// Sets ERROR_COURSE if the harness does not compile or load.
const HarnessLibrary *harness_load(const Assignment *assignment, GError **error);

// Returns the input of a case of `assignment`, which borrows `params`. Only a case whose findings
// are redacted may read hidden data.
HarnessInput harness_make_input(const Assignment *assignment, const Params *params, uint64_t seed,
                                bool may_read_hidden);
