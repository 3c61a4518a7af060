// Translates the addresses of one thread's kernels to regions.
//
// The common case is one load from `table`. An allocation enters the table at its first access in a
// launch, so a launch costs nothing for the allocations that it does not reach. Host addresses,
// views and recorded accesses always take address_map_resolve().
#pragma once

#include "sanitizer/runtime/heap.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"

#include <glib.h>
#include <stdint.h>

#define RECENT_MAPPING_COUNT 8

typedef enum {
    ADDRESS_MAP_DIRECT,      // the heap's own regions, with their shadows
    ADDRESS_MAP_SHADOWLESS,  // the heap's bytes; it does not modify the heap, so threads can share
                             // it
    ADDRESS_MAP_ISOLATED,    // a copy-on-write copy of the heap's bytes
    ADDRESS_MAP_THREAD_COPY, // see address_map_copy_for_thread()
} AddressMapMode;

typedef enum { USAGE_READ, USAGE_WRITE, USAGE_ATOMIC, USAGE_COUNT } Usage;

// An allocation that a kernel has reached.
typedef struct {
    Allocation *allocation;
    Region *region;
    bool is_active;  // in the current launch
    bool is_written; // set only by the accesses that take address_map_resolve()
    uint64_t *accessed_bytes[USAGE_COUNT]; // bitmaps, if accesses are recorded; each may be NULL
} Mapping;

typedef struct {
    Region **table; // by region id; NULL for an id that needs address_map_resolve()
    Heap *heap;
    AddressMapMode mode;
    int file; // the shared memory, for ADDRESS_MAP_ISOLATED
    bool records_accesses;
    bool records_host_mapped_accesses; // which are slow in any case
    GPtrArray *mappings;
    GHashTable *mappings_by_allocation;
    Mapping *recent[RECENT_MAPPING_COUNT];
    unsigned next_recent;

    // Of the current launch.
    struct RunState *run;
    const GPtrArray *launch_regions;
    bool checks_races;
} AddressMap;

// Borrows `heap`. The caller frees the result with address_map_free().
AddressMap *address_map_new(Heap *heap, AddressMapMode mode, int file);
void address_map_free(AddressMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressMap, address_map_free)
// Returns a map for one thread of a transaction, within the current launch of `map`. It has copies
// of the regions that the launch has reached so far, and no other address is valid in it.
AddressMap *address_map_copy_for_thread(const AddressMap *map, struct RunState *run,
                                        const GPtrArray *regions);
// Applies the changes in the regions of such a map to the original ones.
void address_map_commit_thread_copy(const AddressMap *copy, const AddressMap *map);
// Removes the mappings. Call it before the heap releases an allocation.
void address_map_clear(AddressMap *map);

// Borrows `run` and `regions`, which are the launch's own by id, until address_map_end_launch().
// The caller may append to `regions` until address_map_publish_regions().
void address_map_begin_launch(AddressMap *map, struct RunState *run, const GPtrArray *regions,
                              bool checks_races);
void address_map_publish_regions(const AddressMap *map);
// `cells_are_reusable` if no race cell refers to an access list.
void address_map_end_launch(AddressMap *map, bool cells_are_reusable);

// Returns the region of `allocation`, which must not be released. If `*is_first` is set, the launch
// had not reached it before, and it is race-checked and has every permission.
Region *address_map_activate(AddressMap *map, Allocation *allocation, bool *is_first);
// Returns the region that contains all `size` bytes at `address`, and sets `*offset`; or NULL.
Region *address_map_resolve(AddressMap *map, uint64_t address, uint64_t size, uint64_t *offset,
                            AccessKind access_kind);
// Returns the region or view that `address` is in, or out of the bounds of, and sets `*offset`.
// Returns NULL if there is none, or if it is released.
Region *address_map_find(AddressMap *map, uint64_t address, uint64_t *offset);
