// Selects the device that runs a language. Where no real device can, the sanitizer's build without
// detectors takes its place; that pseudo-device is the emulator. It counts as a CPU, and is never
// timed.
#pragma once

#include "executor/opencl/info.h"
#include "executor/table.h"
#include "model/program.h"

#include <glib.h>

// Returns `device` if it runs kernels of `language`, and otherwise the emulator, which is static.
// For a GPU that cannot, it also sets `reason`, which may be NULL.
const DeviceInfo *device_select_for_language(const DeviceInfo *device, Language language,
                                             GError **reason);
const DeviceInfo *device_get_emulator(void);
bool device_is_emulator(const DeviceInfo *device);

// Returns the executor that runs kernels of `language` on a real device.
ExecutorKind language_get_executor_kind(Language language);
