// The interface of a compiler from a Program's `device_source` to PTX.
#pragma once

#include <glib.h>

typedef struct {
    const char *source;
    // NULL-terminated: a whole program's bitcode files in the working directory. Only clang
    // compiles them.
    const char *const *module_paths;
    unsigned compute_capability; // such as 90
    bool disable_optimization;
} PtxRequest;

// Returns the PTX, which the caller frees. Otherwise returns NULL, and either appends the source's
// errors to `log`, or sets `error` if the compiler or one of its libraries is unusable.
typedef char *(*PtxCompiler)(const PtxRequest *request, GString *log, GError **error);
