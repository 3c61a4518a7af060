// Distinguishes a broken host from a broken kernel.
#pragma once

#include "executor/opencl/info.h"

#include <glib.h>

// Runs a known-good kernel in the sandbox. Returns false, with `error`, if that fails.
bool device_is_healthy(const DeviceInfo *info, GError **error);
