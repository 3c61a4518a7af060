// The resource limits of a program's build and runs, as assignment.yaml states them.
#pragma once

#include "course/run_settings.h"
#include "sandbox/confined_process.h"

extern const CommandLimits default_build_limits;
extern const CommandLimits default_run_limits;

// Returns `defaults` with the values that `settings` has under `key`.
CommandLimits program_limits_read(const RunSettings *settings, const char *key,
                                  const CommandLimits *defaults);
