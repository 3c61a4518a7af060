// Parses the build log of NVIDIA's OpenCL compiler.
#pragma once

#include <jansson.h>

// Returns a new object with each kernel's registers, spill bytes and stack bytes, by kernel name.
// It is empty for the log of any other compiler.
json_t *device_read_build_log(const char *log);
