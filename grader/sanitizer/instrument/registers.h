// Estimates how many registers a GPU's compiler needs for a kernel. `instructions` has all of the
// kernel's, with those of each loop contiguous.
#pragma once

#include "sanitizer/instrument/pass_state.h"

#include <glib.h>

// Returns the number of registers in use at each of `instructions`. The caller frees the array.
unsigned *registers_estimate_pressure(const Pass *pass, const GPtrArray *instructions);
// The peak by the first forecast model, which keeps the order of `instructions`.
unsigned registers_estimate_unscheduled(const Pass *pass, const GPtrArray *instructions);
