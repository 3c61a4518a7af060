// The race detector's common cases, inline because they run at every access.
//
// Each granule of a race-checked region has a cell with the earlier accesses that a later one could
// still race with. Nearly always that is one ShadowWord; otherwise the cell is ACCESS_LIST_TAG plus
// the index of an access list.
#pragma once

#include "model/program.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/race_report.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <glib.h>
#include <stdint.h>

// Inlined into each caller, so that those with a fixed size get code for that size.
#define SPECIALIZED static inline __attribute__((always_inline))

// The epoch UINT32_MAX, which thread_advance_epoch() never starts.
#define ACCESS_LIST_TAG ((ShadowWord)UINT32_MAX << SHADOW_EPOCH_SHIFT)
#define MAX_GRANULE 4
#define MAX_SYNCHRONIZING_PEERS 16
#define MAX_WARP_PEERS WARP_SIZE // for a kernel with warp barriers

// The caller frees the result with access_list_pool_free().
AccessListPool *access_list_pool_new(void);
void access_list_pool_free(AccessListPool *access_lists);
bool access_list_pool_is_unused(const AccessListPool *access_lists);
// For cells that refer to the lists of another pool.
void access_list_pool_mark_used(AccessListPool *access_lists);
// `cell` refers to a list in `access_lists`.
ShadowWord access_list_get_first(const AccessListPool *access_lists, ShadowWord cell);
// Returns ACCESS_KIND_COUNT if the records of the list have several kinds.
AccessKind access_list_get_kind(const AccessListPool *access_lists, ShadowWord cell);

// The widest granule whose cells an access covers completely.
static inline unsigned race_get_granule(uint64_t offset, uint64_t size)
{
    return (unsigned)__builtin_ctzll(offset | size | 1 << MAX_GRANULE);
}

// Reports the races between `race->later` and the records of `*cell`, and adds it to them.
void race_update_cell(ThreadState *thread, Race *race, ShadowWord *cell);

// `value` is what a write or an atomic is about to store, and NULL for a read.
void race_check_slow_path(ThreadState *thread, const Site *site, Region *region, uint64_t offset,
                          uint64_t size, const uint8_t *value);

static inline ShadowWord shadow_word_with_kind(ShadowWord record, AccessKind access_kind)
{
    return record - shadow_word_get_kind(record) + access_kind;
}

// Updates the cell and returns true where that needs no search and there is no race.
SPECIALIZED bool race_try_fast_path(const ThreadState *thread, Space space, ShadowWord *cell,
                                    ShadowWord now)
{
    DEBUG_ASSERT(now >= thread->epoch[space] && now < ACCESS_LIST_TAG);
    const ShadowWord before = *cell;
    if (before < thread->expired_before[space]) {
        *cell = now;
        return true;
    }
    if (before >= ACCESS_LIST_TAG || !thread->is_simple[space])
        return false;
    const AccessKind earlier_kind = shadow_word_get_kind(before);
    const AccessKind later_kind = shadow_word_get_kind(now);
    const bool is_own =
        shadow_word_get_item(before) == shadow_word_get_item(now) && before >= thread->epoch[space];
    if (earlier_kind == later_kind && later_kind <= ACCESS_ATOMIC) {
        if (before >= thread->epoch[space])
            return is_own || thread->max_peers[space] == 1;
        if (before >= thread->group_start)
            *cell = now;
        return true;
    }
    // A work-item's own read and write count as one write, which races even with an equal store.
    if (is_own && later_kind == ACCESS_WRITE &&
        (earlier_kind == ACCESS_READ || earlier_kind == ACCESS_STRICT_WRITE)) {
        *cell = shadow_word_with_kind(now, ACCESS_STRICT_WRITE);
        return true;
    }
    if (is_own && later_kind == ACCESS_READ && earlier_kind >= ACCESS_WRITE) {
        *cell = shadow_word_with_kind(before, ACCESS_STRICT_WRITE);
        return true;
    }
    return false;
}

SPECIALIZED void race_check_access(ThreadState *thread, const Site *site, Region *region,
                                   uint64_t offset, uint64_t size, const uint8_t *value)
{
    if (!region->is_race_checked)
        return;
    const unsigned granule = region->granule;
    // The loop below ends only after a positive number of granules inside the region.
    DEBUG_ASSERT(size > 0 && offset + size <= region->size);
    uint64_t done = 0;
    if (G_LIKELY(region->cells && !((offset | size) & (((uint64_t)1 << granule) - 1)))) {
        const ShadowWord now = thread->shadow_bits | site->shadow_bits;
        for (ShadowWord *cell = &region->cells[offset >> granule];
             race_try_fast_path(thread, region->space, cell, now); cell++) {
            done += (uint64_t)1 << granule;
            if (done == size)
                return;
        }
    }
    race_check_slow_path(thread, site, region, offset + done, size - done,
                         value ? value + done : NULL);
}
