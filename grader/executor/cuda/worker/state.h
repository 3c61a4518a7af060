// The state of the CUDA worker.
#pragma once

#include "executor/cuda/worker/api.h"
#include "executor/runner.h"

#include <glib.h>
#include <jansson.h>

typedef struct {
    char *ptx;
    json_t *symbols; // maps each kernel's name to its symbol
    bool disable_optimization;
    unsigned max_registers; // of a thread; 0 leaves the choice to the driver
    CUmodule module;
    bool has_variables; // the module has `__device__` variables
    bool has_run;       // since the module was loaded
} CudaProgram;

typedef struct {
    Runner runner;
    const char *library_path;
    GPtrArray *programs;         // of CudaProgram, in the order of their builds
    unsigned compute_capability; // such as 90; 0 until the GPU is open
} CudaState;
