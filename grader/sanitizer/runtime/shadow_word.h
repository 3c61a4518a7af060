// The race detector's record of one access.
#pragma once

#include "model/plan.h"

#include <assert.h>
#include <stdint.h>

// The first three kinds never conflict with themselves.
typedef enum {
    ACCESS_READ,
    // A failed compare-and-swap, or the plain read before a loop of compare-and-swaps.
    ACCESS_CAS_INITIAL_READ,
    ACCESS_ATOMIC,
    // Stores a value computed from an earlier read, and ignores the value that it replaces.
    ACCESS_UNCHECKED_ATOMIC_STORE,
    // A write of the value that is in memory now.
    ACCESS_WRITE,
    // A write that races even with a store of the same value.
    ACCESS_STRICT_WRITE,
    ACCESS_KIND_COUNT
} AccessKind;
static_assert(ACCESS_READ < ACCESS_CAS_INITIAL_READ && ACCESS_CAS_INITIAL_READ < ACCESS_ATOMIC &&
                  ACCESS_ATOMIC < ACCESS_UNCHECKED_ATOMIC_STORE &&
                  ACCESS_UNCHECKED_ATOMIC_STORE < ACCESS_WRITE &&
                  ACCESS_WRITE < ACCESS_STRICT_WRITE,
              "the race detector classifies access kinds by comparing them");

// Packed so that an access of a later epoch compares greater: epoch:32, work-item:13, site:16,
// kind:3. Work-item ids from FIRST_COPY_ITEM belong to async copies.
typedef uint64_t ShadowWord;
enum { SHADOW_SITE_SHIFT = 3, SHADOW_ITEM_SHIFT = 19, SHADOW_EPOCH_SHIFT = 32 };
enum { MAX_SITE_ID = 0xffff, FIRST_COPY_ITEM = PLAN_MAX_GROUP_SIZE, ITEM_IDS = 8192 };
static_assert(ACCESS_KIND_COUNT <= 1 << SHADOW_SITE_SHIFT, "the kind must fit its field");
static_assert(MAX_SITE_ID + 1 == 1 << (SHADOW_ITEM_SHIFT - SHADOW_SITE_SHIFT),
              "MAX_SITE_ID must be the mask of the site field");
static_assert(ITEM_IDS == 1 << (SHADOW_EPOCH_SHIFT - SHADOW_ITEM_SHIFT),
              "ITEM_IDS must be the range of the work-item field");
static_assert(FIRST_COPY_ITEM < ITEM_IDS, "async copies need work-item ids of their own");
static_assert(SHADOW_EPOCH_SHIFT == 8 * sizeof(uint32_t),
              "the epoch, and the fields below it, are each handled as a uint32_t");

static inline AccessKind shadow_word_get_kind(ShadowWord record)
{
    return (AccessKind)(record & ((1 << SHADOW_SITE_SHIFT) - 1));
}

static inline unsigned shadow_word_get_item(ShadowWord record)
{
    return (unsigned)(record >> SHADOW_ITEM_SHIFT) % ITEM_IDS;
}
