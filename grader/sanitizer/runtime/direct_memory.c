#include "sanitizer/runtime/direct_memory.h"
#include "sanitizer/runtime/access_window.h"
#include "sanitizer/runtime/bounds.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"

uint8_t *direct_memory_find(ThreadState *thread, SiteIndex site_index, uint64_t window_index,
                            uint64_t address)
{
    const Site *site = thread_get_site(thread, site_index);
    uint64_t offset;
    const Region *region = bounds_find(thread, site, address, site->size, &offset);
    const bool is_read = shadow_word_get_kind(site->shadow_bits) <= ACCESS_CAS_INITIAL_READ;
    // Loads from write-only memory are left to the detectors: the optimizer can add them.
    if (!region || (!is_read && !region->writable)) {
        bounds_report(thread, site_index, address, site->size);
        return memset(thread->staged, 0, sizeof thread->staged);
    }
    if (!region->bytes)
        return thread->item->private_memory + region->private_offset + offset;
    thread->windows[window_index] = bounds_make_window(region, site, address, offset);
    return region->bytes + offset;
}

SPECIALIZED void copy_lanes(ThreadState *thread, SiteIndex site_index, uint64_t window_index,
                            const uint64_t *addresses, uint64_t mask, uint8_t *values, size_t size,
                            bool is_store)
{
    AccessWindow window = thread->windows[window_index];
    for (; mask; mask &= mask - 1) {
        const size_t lane = (size_t)__builtin_ctzll(mask);
        const uint64_t offset = addresses[lane] - window.start;
        uint8_t *bytes;
        if (G_LIKELY(offset < window.limit)) {
            bytes = window.bytes + offset;
        } else {
            bytes = direct_memory_find(thread, site_index, window_index, addresses[lane]);
            window = thread->windows[window_index];
        }
        memcpy(is_store ? bytes : values + lane * size, is_store ? values + lane * size : bytes,
               size);
    }
}

SPECIALIZED void copy_lanes_of_site(ThreadState *thread, SiteIndex site_index,
                                    uint64_t window_index, const uint64_t *addresses, uint64_t mask,
                                    uint8_t *values, bool is_store)
{
    switch (thread_get_site(thread, site_index)->size) {
    case 1:
        copy_lanes(thread, site_index, window_index, addresses, mask, values, 1, is_store);
        break;
    case 2:
        copy_lanes(thread, site_index, window_index, addresses, mask, values, 2, is_store);
        break;
    case 4:
        copy_lanes(thread, site_index, window_index, addresses, mask, values, 4, is_store);
        break;
    default:
        copy_lanes(thread, site_index, window_index, addresses, mask, values, 8, is_store);
    }
}

void direct_memory_gather(ThreadState *thread, SiteIndex site_index, uint64_t window_index,
                          const uint64_t *addresses, uint64_t mask, uint8_t *values)
{
    copy_lanes_of_site(thread, site_index, window_index, addresses, mask, values, false);
}

void direct_memory_scatter(ThreadState *thread, SiteIndex site_index, uint64_t window_index,
                           const uint64_t *addresses, uint64_t mask, uint8_t *values)
{
    copy_lanes_of_site(thread, site_index, window_index, addresses, mask, values, true);
}
