#include "frontend/cuda/dialect.h"
#include "frontend/cuda/hints.h"
#include "frontend/cuda/target.h"
#include "frontend/dialect.h"
#include "frontend/overlay.h"

#define STUB_DIRECTORY "/clgrade/stubs"
#define CLANG_DIRECTORY "/clgrade/clang"

// The headers of device code. A confined worker may be unable to read the installed copies.
static const struct {
    const char *name; // relative to include/cuda
    const char *text;
} headers[] = {
    // clang-format off
    {"cuda_runtime.h", (const char[]){
#include "embed/grader/include/cuda/cuda_runtime.h.inc"
    }},
    {"vector_types.h", (const char[]){
#include "embed/grader/include/cuda/vector_types.h.inc"
    }},
    {"math_constants.h", (const char[]){
#include "embed/grader/include/cuda/math_constants.h.inc"
    }},
    {"cuComplex.h", (const char[]){
#include "embed/grader/include/cuda/cuComplex.h.inc"
    }},
    {"mma.h", (const char[]){
#include "embed/grader/include/cuda/mma.h.inc"
    }},
    {"cuda_fp16.h", (const char[]){
#include "embed/grader/include/cuda/cuda_fp16.h.inc"
    }},
    {"cooperative_groups.h", (const char[]){
#include "embed/grader/include/cuda/cooperative_groups.h.inc"
    }},
    {"cooperative_groups/reduce.h", (const char[]){
#include "embed/grader/include/cuda/cooperative_groups/reduce.h.inc"
    }},
    {"cooperative_groups/scan.h", (const char[]){
#include "embed/grader/include/cuda/cooperative_groups/scan.h.inc"
    }},
    {"clgrade/c_library.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/c_library.h.inc"
    }},
    {"clgrade/intrinsics.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/intrinsics.h.inc"
    }},
    {"clgrade/kernel_library.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/kernel_library.h.inc"
    }},
    {"clgrade/kernel_macros.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/kernel_macros.h.inc"
    }},
    {"clgrade/kernel_templates.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/kernel_templates.h.inc"
    }},
    {"clgrade/keywords.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/keywords.h.inc"
    }},
    {"clgrade/maths.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/maths.h.inc"
    }},
    {"clgrade/synchronization.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/synchronization.h.inc"
    }},
    {"clgrade/thread_indices.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/thread_indices.h.inc"
    }},
    {"clgrade/version.h", (const char[]){
#include "embed/grader/include/cuda/clgrade/version.h.inc"
    }},
    // clang-format on
};

// The headers that clgrade/kernel_macros.h includes from clang.
static const char *const clang_headers[] = {"float.h", "limits.h", "stdint.h"};

// clang-format off
// These are empty. What device code needs from them is always declared, or is unsupported.
static const char *const empty_headers[] = {
    "cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "cuda_profiler_api.h", "builtin_types.h",
    "device_atomic_functions.h", "device_functions.h", "device_launch_parameters.h",
    "driver_types.h", "host_defines.h", "math_constants.h", "math_functions.h", "nvToolsExt.h",
    "vector_functions.h", "vector_types.h",
    "assert.h", "ctype.h", "errno.h", "inttypes.h", "malloc.h", "math.h", "memory.h", "stdarg.h",
    "stdbool.h", "stddef.h", "stdio.h", "stdlib.h", "string.h", "time.h", "unistd.h", "getopt.h",
    "omp.h", "pthread.h", "sys/time.h", "sys/types.h", "sys/stat.h", "fcntl.h",
    "cassert", "cctype", "cerrno", "cfloat", "cinttypes", "climits", "cmath", "cstdarg", "cstddef",
    "cstdint", "cstdio", "cstdlib", "cstring", "ctime",
    "array", "chrono", "exception", "fstream", "functional", "iomanip", "iostream", "iterator",
    "list", "map", "memory", "new", "numeric", "queue", "random", "set", "sstream", "stdexcept",
    "string", "thread", "tuple", "unordered_map", "vector", "bitset", "deque",
    "stack", "unordered_set", "atomic", "mutex", "windows.h", "conio.h",
    "cublas_v2.h", "cufft.h", "curand.h", "curand_kernel.h", "thrust/copy.h", "thrust/device_ptr.h",
    "thrust/device_vector.h", "thrust/execution_policy.h", "thrust/host_vector.h",
    "thrust/reduce.h", "thrust/scan.h", "thrust/sort.h"};

static const char *const template_headers[] = {"algorithm", "limits", "type_traits", "utility",
                                               "bits/stdc++.h"};

static const char *const preprocessor_arguments[] = {
    "-ffreestanding", "-isystem", STUB_DIRECTORY, "-isystem", CLANG_DIRECTORY,
    "-imacros", CUDA_HEADER_DIRECTORY "/clgrade/version.h",
    "-imacros", CUDA_HEADER_DIRECTORY "/math_constants.h",
    "-imacros", CUDA_HEADER_DIRECTORY "/clgrade/kernel_macros.h", NULL};

static const char *const language_arguments[] = {
    "-triple", "nvptx64-nvidia-cuda", "-aux-triple", "x86_64-unknown-linux-gnu", "-fcuda-is-device",
    "-target-cpu", CUDA_GPU_ARCHITECTURE, "-target-feature", CUDA_PTX_FEATURE,
    "-target-sdk-version=11.5", "-x", "cuda", "-std=gnu++17", "-Wno-c++11-narrowing",
    "-Wno-register", "-D__CLGRADE_KERNELS_ONLY__", NULL};
// clang-format on

static void add_language_arguments(GStrvBuilder *arguments)
{
    g_strv_builder_addv(arguments, (const char **)language_arguments);
}

static bool add_text(Overlay *overlay, const char *directory, const char *name, const char *text,
                     GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return overlay_add_text(overlay, path, text, error);
}

// The preprocessor does not expand `header`. It leaves a pragma, which becomes an #include again.
static bool add_deferred_header(Overlay *overlay, const char *name, const char *header,
                                GError **error)
{
    g_autofree char *text = g_strconcat("#pragma \"include ", header, "\"\n", NULL);
    return add_text(overlay, STUB_DIRECTORY, name, text, error);
}

static bool is_empty_header(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(empty_headers); i++) {
        if (g_str_equal(name, empty_headers[i]))
            return true;
    }
    return false;
}

static bool is_macro_header(const char *name)
{
    g_autofree char *path = g_build_filename(CUDA_HEADER_DIRECTORY, name, NULL);
    return g_strv_contains(preprocessor_arguments, path);
}

static bool add_preprocessor_headers(Overlay *overlay, GError **error)
{
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < G_N_ELEMENTS(headers); i++) {
        const char *name = headers[i].name;
        if (is_macro_header(name))
            succeeded = add_text(overlay, CUDA_HEADER_DIRECTORY, name, headers[i].text, error);
        else if (!is_empty_header(name) && !g_str_has_prefix(name, "clgrade/"))
            succeeded = add_deferred_header(overlay, name, name, error);
    }
    for (size_t i = 0; succeeded && i < G_N_ELEMENTS(template_headers); i++)
        succeeded =
            add_deferred_header(overlay, template_headers[i], "clgrade/kernel_templates.h", error);
    for (size_t i = 0; i < G_N_ELEMENTS(empty_headers); i++) {
        g_autofree char *path = g_build_filename(STUB_DIRECTORY, empty_headers[i], NULL);
        overlay_add_file(overlay, path, "/dev/null");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(clang_headers); i++) {
        g_autofree char *path = g_build_filename(CLANG_DIRECTORY, clang_headers[i], NULL);
        g_autofree char *real = g_build_filename(CLGRADE_CLANG_HEADERS, clang_headers[i], NULL);
        overlay_add_file(overlay, path, real);
    }
    return succeeded;
}

const Dialect cuda_dialect = {
    .add_language_arguments = add_language_arguments,
    .add_headers = add_preprocessor_headers,
    .preprocessor_arguments = preprocessor_arguments,
    .trailer = "",
    .find_hint = cuda_find_hint,
};

bool cuda_write_headers(const char *const *extra_files, GError **error)
{
    g_autoptr(Overlay) overlay = overlay_new();
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        if (!add_text(overlay, CUDA_HEADER_DIRECTORY, headers[i].name, headers[i].text, error))
            return false;
    }
    for (const char *const *name = extra_files; name && *name; name++) {
        g_autofree char *path = g_build_filename(CUDA_HEADER_DIRECTORY, *name, NULL);
        overlay_add_local_file(overlay, path, *name);
    }
    overlay_add_file(overlay, LIBCLC_PATH, LIBCLC_PATH);
    return overlay_save(overlay, CUDA_OVERLAY_FILE, error);
}
