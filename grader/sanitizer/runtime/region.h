// The buffers and variables that a kernel can address.
// A kernel never has a pointer into this process; see model/device_address.h.
#pragma once

#include "model/device_address.h"
#include "model/plan.h"
#include "model/program.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"

#include <assert.h>
#include <stdint.h>

#define MAX_REGIONS 32768
#define MAX_RANK 4
static_assert(MAX_REGIONS / 2 < FIRST_ALLOCATION_REGION, "variables and arguments need region ids");

typedef struct Traffic Traffic;

typedef struct Region {
    uint8_t *bytes; // NULL for a private variable, of which each work-item has a copy
    uint64_t size;
    Space space; // constant memory counts as global
    bool readable;
    bool writable;
    bool is_race_checked; // the current launch may write it, so it can have races
    unsigned granule;     // each cell covers 2^granule bytes
    ShadowWord *cells;
    struct SharedRegion *shared; // NULL unless a transaction may write the region
    uint8_t *uninitialized;      // a set bit for each uninitialized bit; NULL if there is none
    uint16_t *origin_site_ids;   // for each byte, the site that stored an uninitialized value there
    bool is_input;               // the host made it read-only
    bool has_new_uninitialized;  // a kernel has stored an uninitialized value since it was reset
    bool owns_bytes;
    bool is_dynamic; // a local variable whose size the launch gives
    size_t private_offset;
    const struct Site *declaration; // of a private variable that a pointer may outlive; else NULL

    // The expired cells of an earlier launch, which save the page faults of new ones.
    ShadowWord *spare_cells;
    size_t spare_size;

    // A view has no bytes of its own: it is a bounded part of an allocation.
    uint64_t view_address; // of the view's first byte; 0 if the region is no view
    uint64_t view_offset;  // of that byte in the allocation

    struct StoreWatch *watch; // borrowed; NULL unless the run looks for a store to this buffer

    // For the profile.
    Traffic *traffic;
    size_t traffic_size;
    struct FrozenByte *frozen;

    // For naming an element in a finding.
    char *name;
    uint64_t name_offset;             // of the element that `name` points to
    const struct Region *latest_view; // that the latest access went through; may be NULL
    size_t element_size;
    bool has_float_elements;
    unsigned rank;
    size_t extents[MAX_RANK];
} Region;
static_assert(MAX_SITE_ID <= UINT16_MAX, "`origin_site_ids` must be able to store every id");

// The caller frees the result with region_free(), which frees `bytes` only if `owns_bytes`.
Region *region_new(const char *name, Space space, size_t size);
void region_free(void *data);
// Returns a new region like `region`, without bytes or shadows.
Region *region_copy_description(const Region *region);
// Returns a copy for one thread of a transaction, which borrows from `region`. Local memory is the
// thread's own, and other bytes are writable only if `region->shared` is set.
Region *region_copy_for_thread(const Region *region);
void region_free_thread_copy(Region *copy);
void region_set_access(Region *region, Access access);

void region_mark_uninitialized(Region *region);
// Returns the offset of the first uninitialized byte from `start`, or `end` if there is none
// before.
uint64_t region_find_uninitialized(const Region *region, uint64_t start, uint64_t end);
void region_create_origins(Region *region);
void region_free_origins(Region *region);

// The size of `region->cells` in bytes.
size_t region_get_shadow_size(const Region *region);
// Replaces `region->cells` by empty or expired ones, and does not free the previous ones.
void region_create_cells(Region *region, unsigned granule, bool is_dense);
// Makes the cells the spare ones. They must all be expired when they are next used.
void region_retire_cells(Region *region);
void region_free_spare_cells(Region *region);
void region_free_shadow(Region *region);

// A variable with a `declaration` is followed by a byte that is non-zero once its scope has ended.
static inline size_t region_get_scope_flag_offset(const Region *region)
{
    return region->private_offset + region->size;
}
