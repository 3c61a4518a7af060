// Finds the last store to one element of a buffer or, if there is none, the store nearest to it.
#pragma once

#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

// The caller sets `target` and `launch_index`, and frees `item`.
typedef struct StoreWatch {
    uint64_t target;       // the offset of the element's first byte
    unsigned launch_index; // of the running launch

    const Site *site; // NULL until the buffer is written
    char *item;       // the name of the work-item that ran `site`
    unsigned site_launch_index;
    uint64_t offset; // of the written byte that is nearest to `target`
    uint64_t count;  // of the stores to that byte in the launch of `site`
} StoreWatch;

// Called for each store or atomic to a region that has a watch. The run must use one thread.
void store_watch_record(StoreWatch *watch, const ThreadState *thread, const Site *site,
                        uint64_t offset, uint64_t size);
