// Identifies a device's hardware and driver, independently of its index in the device list.
#pragma once

#include "executor/opencl/worker/opencl.h"

// Returns the UUID, or else the PCI address, or NULL if the driver reports neither. The caller
// frees it.
char *opencl_get_hardware_id(cl_device_id device);
// Returns the path of the shared library that implements `device`, or NULL. Borrowed.
const char *opencl_get_driver_library(cl_device_id device);
// Returns the non-system directories of this process's shared libraries, separated by colons. The
// caller frees the string.
char *opencl_get_library_path(void);
