// Converts the recorded accesses of a launch to ranges of bytes.
#pragma once

#include "sanitizer/runtime/address_map.h"

#include <glib.h>

// Appends an AccessedRange for each maximal run of bytes that was read, written or updated
// atomically. The runs past a limit are omitted.
void accessed_ranges_append(GArray *ranges, const Mapping *mapping);
// The same, but it joins nearby ranges, so that it omits none of a scattered pattern.
void accessed_ranges_append_coarse(GArray *ranges, const Mapping *mapping);
