#include "sanitizer/runtime/shared_region.h"
#include "sanitizer/runtime/races.h"
#include "util/arithmetic.h"
#include "util/pages.h"

#include <string.h>

#define BLOCK_BYTES ((size_t)1 << SAVED_BLOCK_SHIFT)
#define PATTERN_BYTES 16

// Outputs and their shadows usually start as one repeated value, which needs no copy.
typedef struct {
    bool is_repeated;
    uint8_t bytes[PATTERN_BYTES];
} Pattern;

struct Snapshot {
    uint8_t *live;
    size_t size;
    uint8_t *copy;     // valid in the saved blocks that repeat no pattern
    Pattern *patterns; // for each block
};

static size_t count_blocks(size_t size)
{
    return divide_up(size, BLOCK_BYTES);
}

static Snapshot *snapshot_new(uint8_t *live, size_t size)
{
    Snapshot *snapshot = g_new(Snapshot, 1);
    snapshot->live = live;
    snapshot->size = size;
    snapshot->copy = pages_new(size, true);
    snapshot->patterns = pages_new(count_blocks(size) * sizeof(Pattern), false);
    return snapshot;
}

static void snapshot_free(Snapshot *snapshot)
{
    pages_free(snapshot->copy, snapshot->size);
    pages_free(snapshot->patterns, count_blocks(snapshot->size) * sizeof(Pattern));
    g_free(snapshot);
}

static void snapshot_save_block(const Snapshot *snapshot, size_t block)
{
    const size_t start = block * BLOCK_BYTES;
    const size_t size = MIN(snapshot->size - start, BLOCK_BYTES);
    const uint8_t *live = snapshot->live + start;
    Pattern *pattern = &snapshot->patterns[block];
    pattern->is_repeated =
        size == BLOCK_BYTES && memcmp(live, live + PATTERN_BYTES, size - PATTERN_BYTES) == 0;
    if (pattern->is_repeated)
        memcpy(pattern->bytes, live, PATTERN_BYTES);
    else
        memcpy(snapshot->copy + start, live, size);
}

static void snapshot_restore_block(const Snapshot *snapshot, size_t block)
{
    const size_t start = block * BLOCK_BYTES;
    const Pattern *pattern = &snapshot->patterns[block];
    if (!pattern->is_repeated) {
        memcpy(snapshot->live + start, snapshot->copy + start,
               MIN(snapshot->size - start, BLOCK_BYTES));
        return;
    }
    for (size_t done = 0; done < BLOCK_BYTES; done += PATTERN_BYTES)
        memcpy(snapshot->live + start + done, pattern->bytes, PATTERN_BYTES);
}

void shared_region_begin(Region *region)
{
    region->shared = g_new(SharedRegion, 1);
    *region->shared = (SharedRegion){
        .region = region,
        .block_states = pages_new(count_blocks(region->size), false),
        .bytes = snapshot_new(region->bytes, region->size),
        .uninitialized =
            region->uninitialized ? snapshot_new(region->uninitialized, region->size) : NULL,
    };
}

static void shared_region_free(SharedRegion *shared)
{
    shared->region->shared = NULL;
    pages_free((void *)shared->block_states, count_blocks(shared->region->size));
    snapshot_free(shared->bytes);
    g_clear_pointer(&shared->uninitialized, snapshot_free);
    g_free(shared);
}

void shared_region_commit(SharedRegion *shared)
{
    region_free_shadow(&(Region){.size = shared->region->size,
                                 .cells = shared->original_cells,
                                 .granule = shared->original_granule});
    shared_region_free(shared);
}

// A transaction changes only cells that were expired, so an empty cell restores each of them.
static void clear_cells(const Region *region, size_t block, ShadowWord first_record)
{
    const size_t end = MIN((block + 1) * BLOCK_BYTES, region->size);
    for (size_t offset = block * BLOCK_BYTES; offset < end;
         offset += (size_t)1 << region->granule) {
        ShadowWord *cell = &region->cells[offset >> region->granule];
        if (*cell >= first_record && *cell < ACCESS_LIST_TAG)
            *cell = 0;
    }
}

void shared_region_roll_back(SharedRegion *shared, ShadowWord first_record)
{
    Region *region = shared->region;
    if (shared->has_replaced_cells) {
        region_free_shadow(region);
        region->cells = shared->original_cells;
        region->granule = shared->original_granule;
    }
    for (size_t block = 0; block < count_blocks(region->size); block++) {
        if (shared->block_states[block] != BLOCK_SAVED)
            continue;
        snapshot_restore_block(shared->bytes, block);
        if (shared->uninitialized)
            snapshot_restore_block(shared->uninitialized, block);
        if (region->cells)
            clear_cells(region, block, first_record);
    }
    shared_region_free(shared);
}

// The parts of a cell share its access list, which no thread of a transaction modifies.
void shared_region_split_cells(SharedRegion *shared, unsigned granule)
{
    Region *region = shared->region;
    Region coarse = *region;
    region_create_cells(region, granule, true);
    const size_t count = region_get_shadow_size(region) / sizeof(ShadowWord);
    for (size_t i = 0; coarse.cells && i < count; i++) {
        const ShadowWord cell = coarse.cells[i >> (coarse.granule - granule)];
        if (cell)
            region->cells[i] = cell;
    }
    if (shared->has_replaced_cells) {
        region_free_shadow(&coarse);
        return;
    }
    shared->has_replaced_cells = true;
    shared->original_cells = coarse.cells;
    shared->original_granule = coarse.granule;
}

void shared_region_save_block(SharedRegion *shared, uint64_t offset)
{
    const size_t block = offset >> SAVED_BLOCK_SHIFT;
    _Atomic uint8_t *state = &shared->block_states[block];
    if (!atomic_compare_exchange_strong(state, &(uint8_t){BLOCK_UNSAVED}, BLOCK_BEING_SAVED)) {
        while (*state != BLOCK_SAVED)
            g_thread_yield();
        return;
    }
    snapshot_save_block(shared->bytes, block);
    if (shared->uninitialized)
        snapshot_save_block(shared->uninitialized, block);
    *state = BLOCK_SAVED;
}
