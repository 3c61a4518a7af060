// The resource limits of the course's GPU, which apply on every device.
#pragma once

#include <stddef.h>

// Fingerprints cover the bytes of this struct, so a change to its layout invalidates stored
// results.
typedef struct {
    size_t group_size;
    size_t group[3];
    size_t local_bytes;
    size_t constant_bytes;
    size_t private_bytes;
} GpuLimits;
