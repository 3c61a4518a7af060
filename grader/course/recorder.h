// Implements clgrade/harness.h in the calling process.
#pragma once

#include "course/data_files.h"
#include "model/params.h"
#include "model/plan.h"

#include <clgrade/harness.h>
#include <glib.h>
#include <stdint.h>

// The entry point of a harness.
typedef void (*Harness)(ClgCase *test);

// Returns `size` zeroed bytes that pages_unmap() can release, or NULL after setting `error`.
typedef void *(*PageAllocator)(void *context, size_t size, GError **error);

// What a harness makes one case from. It borrows everything that it points to.
typedef struct {
    const Params *params;
    uint64_t seed;
    DataDirectories data;
} HarnessInput;

// Calls `harness` and returns the plan that it declared. The caller frees it. Buffer contents come
// from `allocate`. Fails if the harness misuses the API.
Plan *recorder_run_harness(Harness harness, const HarnessInput *input, PageAllocator allocate,
                           void *allocator_context, GError **error);
