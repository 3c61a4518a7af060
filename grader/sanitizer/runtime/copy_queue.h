// The async copies of one work-group that have been requested and not yet waited for.
#pragma once

#include "sanitizer/runtime/site.h"

#include <glib.h>
#include <stdint.h>

typedef struct {
    const Site *writer;
    Site *reader;
    uint64_t to;
    uint64_t from;
    uint64_t count;
    uint64_t stride; // in elements, on the global side
    uint64_t event;
    unsigned item;
    bool is_awaited;
} Copy;

typedef struct Copies {
    Copy requested; // by the work-items that have arrived so far
    GArray *pending;
    uint64_t started_count;
} Copies;

// The caller frees the result with copies_free().
Copies *copies_new(void);
void copies_free(Copies *copies);
// Whether a pending copy has the work-item id `item`.
bool copies_is_pending(const Copies *copies, unsigned item);
