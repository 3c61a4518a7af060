// A writable region of global memory during a transaction, and the copies that undo its changes.
// Each block is saved before its first access, so the cost follows the memory that groups reach.
#pragma once

#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdint.h>

#define SAVED_BLOCK_SHIFT 14

enum { BLOCK_UNSAVED, BLOCK_BEING_SAVED, BLOCK_SAVED };

typedef struct Snapshot Snapshot;

typedef struct SharedRegion {
    Region *region;                // borrowed; its cells are the ones that all threads use
    _Atomic uint8_t *block_states; // BLOCK_UNSAVED and so on
    atomic_uint atomic_class;      // of the region's atomics, which must all commute; 0 for none

    Snapshot *bytes;
    Snapshot *uninitialized; // NULL if the region has no such shadow
    // The cells from before the transaction, once it has replaced them.
    bool has_replaced_cells;
    ShadowWord *original_cells;
    unsigned original_granule;
} SharedRegion;

// Sets `region->shared`, until shared_region_commit() or shared_region_roll_back() frees it.
void shared_region_begin(Region *region);
void shared_region_commit(SharedRegion *shared);
// Restores the bytes and the shadows, and clears the cells with records from `first_record` on.
void shared_region_roll_back(SharedRegion *shared, ShadowWord first_record);

// Gives the region narrower cells, or its first ones. No other thread may be using them.
void shared_region_split_cells(SharedRegion *shared, unsigned granule);

// Saves the block that contains `offset`, or waits until another thread has. That must precede any
// change to its bytes, their shadow or their cells.
void shared_region_save_block(SharedRegion *shared, uint64_t offset);

static inline bool shared_region_is_saved(const SharedRegion *shared, uint64_t offset)
{
    return atomic_load_explicit(&shared->block_states[offset >> SAVED_BLOCK_SHIFT],
                                memory_order_acquire) == BLOCK_SAVED;
}
