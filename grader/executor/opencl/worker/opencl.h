// The state of the device's worker process, which contains the only code that calls OpenCL.
#pragma once

#include "executor/runner.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define BUILD_OPTIONS "-cl-std=CL1.2 -w"

typedef struct {
    Runner runner;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    GPtrArray *programs; // of cl_program, in the order of their builds
} OpenclState;
