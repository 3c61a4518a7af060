// Compiles a program and loads it into the GPU's context.
#pragma once

#include "executor/cuda/worker/api.h"
#include "executor/cuda/worker/state.h"

#include <glib.h>
#include <jansson.h>

// A WorkerOperation handler whose `data` is the CudaState. It appends a CudaProgram.
json_t *cuda_build(void *data, const json_t *request, GError **error);

// Replaces the module with a new one from the same PTX, whose variables have their initial values.
// Appends the driver's messages to `log` unless that is NULL.
CUresult cuda_reload_module(CudaProgram *program, GString *log);
// `kernel` is a name or a symbol. The function is valid until the module is reloaded.
CUresult cuda_find_function(const CudaProgram *program, const char *kernel, CUfunction *function);
