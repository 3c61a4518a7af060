// How clang is run, in a confined worker, for the CUDA source of a kernel assignment. It sees
// clgrade's headers and none of the host's. Nothing here links LLVM.
#pragma once

#include "frontend/dialect.h"

#include <glib.h>

#define CUDA_HEADER_DIRECTORY "/clgrade/cuda"
// The maths library for PTX. The overlay includes it, although it may not be installed.
#define LIBCLC_PATH "/usr/lib/clc/nvptx64--nvidiacl.bc"
#define CUDA_OVERLAY_FILE "cuda-headers.json"

// The arguments, after those of `cuda_dialect`, that compile a preprocessed text such as
// `Program.device_source`.
// clang-format off
#define CUDA_TRANSLATION_ARGUMENTS                                                                 \
    "-ivfsoverlay", CUDA_OVERLAY_FILE, "-I", CUDA_HEADER_DIRECTORY,                                \
    "-include", (CUDA_HEADER_DIRECTORY "/cuda_runtime.h"),                                         \
    "-fwrapv", "-relaxed-aliasing", "-fno-strict-return", "-fno-finite-loops"
// clang-format on

extern const Dialect cuda_dialect;

// Writes CUDA_OVERLAY_FILE and the headers that it names to the working directory. The files of
// that directory in `extra_files`, which is NULL-terminated or NULL, appear in
// CUDA_HEADER_DIRECTORY.
bool cuda_write_headers(const char *const *extra_files, GError **error);
