// Loads and stores, which pass through the bounds, race and uninitialized-value detectors in turn.
// An invalid access adds a finding, and the kernel continues.
#pragma once

#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>
#include <string.h>

// Borrowed bytes, and the mask of their uninitialized bits.
typedef struct {
    uint8_t *bytes;         // NULL after an invalid access
    uint8_t *uninitialized; // may be NULL
} View;
static_assert(sizeof(View) == 2 * sizeof(void *), "compiled code expects two pointers");

extern const uint8_t memory_zeros[MAX_VALUE_SIZE];

static inline bool memory_has_nonzero_byte(const uint8_t *bytes, uint64_t size)
{
    uint64_t bits = 0;
    for (uint64_t done = 0; done < size; done += sizeof bits) {
        uint64_t word = 0;
        memcpy(&word, bytes + done, MIN(size - done, sizeof word));
        bits |= word;
    }
    return bits != 0;
}

View memory_read(ThreadState *thread, Site *site, uint64_t address, uint64_t size);
void memory_write(ThreadState *thread, const Site *site, uint64_t address, uint64_t size,
                  View value);

// Called by compiled code. A load returns two valid pointers, and a store writes `thread->staged`.
View memory_load(ThreadState *thread, SiteIndex site_index, uint64_t address);
void memory_store(ThreadState *thread, SiteIndex site_index, uint64_t address,
                  uint64_t any_uninitialized);
void memory_copy(ThreadState *thread, SiteIndex writer_index, uint64_t to, SiteIndex reader_index,
                 uint64_t from, uint64_t size);
void memory_fill(ThreadState *thread, SiteIndex site_index, uint64_t address, uint64_t size,
                 uint64_t byte, uint64_t uninitialized);

// A speculative load, which reports nothing and records no access. Returns two valid pointers;
// `bytes` is `thread->staged` if the load would be invalid.
View memory_peek(ThreadState *thread, SiteIndex site_index, uint64_t address);
// Marks a range as uninitialized, and reports nothing. Returns false, and does nothing, unless the
// range is inside one private variable.
uint64_t memory_mark_uninitialized(const ThreadState *thread, uint64_t address, uint64_t size);
