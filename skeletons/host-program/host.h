#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct {
    cl_context context;
    cl_command_queue queue; // out of order, with profiling enabled
    cl_kernel kernel;       // `filter` of filter.cl
} Device;

// Ends the program with a message unless `status` is CL_SUCCESS.
void check_status(cl_int status, const char *action);

// Runs the kernel on the `n` samples of `signal` and the 2 * `radius` + 1 `weights`, and stores the
// `n` results in `filtered`. Returns the kernel's run time in nanoseconds.
cl_ulong run_filter(const Device *device, const float *signal, float *filtered,
                    const float *weights, int n, int radius);
