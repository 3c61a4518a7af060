// Checks a kernel's name and parameters against the arguments of a launch.
#pragma once

#include "model/plan.h"
#include "model/program.h"

#include <glib.h>

// Returns the kernel of `launch`, which `program` owns. On a mismatch, appends a finding whose hint
// is the expected prototype, and returns NULL.
const Kernel *signature_match(const Plan *plan, const Launch *launch, const Program *program,
                              GPtrArray *findings);

// Appends to `findings` and returns false if `kernel` uses a feature that clgrade cannot check.
bool kernel_is_supported(const Kernel *kernel, GPtrArray *findings);
