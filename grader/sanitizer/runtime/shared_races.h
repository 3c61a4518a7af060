// The race detector for global memory during a transaction.
//
// The first group to access a cell claims it with a compare-and-swap, and then updates it as the
// serial detector would. A second group may only read what the first has read, or update atomically
// what the first has updated so. That makes the cell *final*: it allows no other kind of access.
//
// Every change to a cell is a compare-and-swap that precedes the access to the bytes. So of two
// conflicting accesses the later one always sees the earlier, under any memory model, and aborts
// the transaction before it touches the bytes.
#pragma once

#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shared_region.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/runtime/transaction.h"

#include <stdint.h>

// race_check_access() for a region with `shared`. It may jump to `thread->stop`. Returns whether
// all cells of the access are final.
bool shared_race_check_access(ThreadState *thread, const Site *site, const Region *region,
                              uint64_t offset, uint64_t size, const uint8_t *value);

// race_try_fast_path() for the cell at `offset` in `shared`.
// NOLINTBEGIN(readability-non-const-parameter): the compare-and-swap writes `*cell`
SPECIALIZED bool shared_race_try_fast_path(const ThreadState *thread, const SharedRegion *shared,
                                           uint64_t offset, ShadowWord *cell, ShadowWord now)
{
    if (!shared_region_is_saved(shared, offset))
        return false;
    ShadowWord before = __atomic_load_n(cell, __ATOMIC_RELAXED);
    ShadowWord after = before;
    if (before >= thread->expired_before[SPACE_GLOBAL] &&
        !thread_is_in_current_group(thread, before))
        return before <= thread->transaction->first_record &&
               shadow_word_get_kind(before) == ACCESS_READ &&
               shadow_word_get_kind(now) == ACCESS_READ;
    return race_try_fast_path(thread, SPACE_GLOBAL, &after, now) &&
           (after == before || __atomic_compare_exchange_n(cell, &before, after, false,
                                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}
// NOLINTEND(readability-non-const-parameter)
