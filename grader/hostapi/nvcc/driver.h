// Compiles and links whole CUDA programs with clang, as nvcc's options say.
#pragma once

#include "hostapi/nvcc/options.h"

#include <glib.h>

// Appends the tools' warnings and errors to `diagnostics`. Returns false without `error` if the
// program does not build.
bool nvcc_build(const NvccOptions *options, GString *diagnostics, GError **error);

// host_build_program() for a .cu file.
bool cuda_build_program(const char *source_path, const char *output_path, GPtrArray *findings,
                        GError **error);

// While this variable is set, `clgrade nvcc` prints the compiler's errors as they are.
#define RAW_DIAGNOSTICS_VARIABLE "CLGRADE_RAW_DIAGNOSTICS"

// Like host_add_compile_errors(), but adds `unsupported` instead for a part of CUDA that is
// missing.
void nvcc_add_build_errors(const char *diagnostics, GPtrArray *findings);
// Adds hints to the compile errors that have their source lines.
void nvcc_add_hints(GPtrArray *findings);
