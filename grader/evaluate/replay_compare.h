// Decides whether a device agrees with the sanitizer on memory for which no harness gives a
// tolerance. It allows for another rounding, and for another order of atomics.
#pragma once

#include "model/replay.h"

#include <clgrade/harness.h>
#include <stdint.h>

// `actual` has `expected->size` bytes. A 64-bit integer `type` also stands for an unknown type.
bool replay_range_matches(const ReplayRange *expected, ClgType type, const uint8_t *actual);
