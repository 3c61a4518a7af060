// Before a fast path falls back to the slow one, it changes nothing that the slow one would not.
#include "sanitizer/runtime/checked_accesses.h"
#include "sanitizer/runtime/bounds.h"
#include "sanitizer/runtime/checked_window.h"
#include "sanitizer/runtime/device_heap.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shared_races.h"

#include <string.h>

// Returns an empty window if the access at `address` needs a check that the fast paths lack.
static CheckedWindow make_window(const ThreadState *thread, const Site *site, uint64_t address)
{
    const AccessKind kind = shadow_word_get_kind(site->shadow_bits);
    if (thread->run->address_map->records_accesses || device_heap_contains(address) ||
        (kind == ACCESS_ATOMIC && thread->launch->sync_graph))
        return (CheckedWindow){};
    uint64_t offset;
    const Region *region = bounds_find(thread, site, address, site->size, &offset);
    if (!region || !region->bytes || region->watch ||
        !(kind == ACCESS_READ ? region->readable : region->writable))
        return (CheckedWindow){};
    const AccessWindow range = bounds_make_window(region, site, address, offset);
    const uint64_t first = (uint64_t)(range.bytes - region->bytes);
    CheckedWindow window = {
        .start = range.start,
        .limit = range.limit,
        .bytes = range.bytes,
        .uninitialized = region->uninitialized ? region->uninitialized + first : NULL,
        .shared = region->shared,
        .shadow_bits = site->shadow_bits,
        .misalignment = site->misalignment,
        .space = region->space,
    };
    if (!region->is_race_checked)
        return window;
    const Region *owner = region->shared ? region->shared->region : region;
    const uint32_t cell_bytes = 1U << owner->granule;
    if (!owner->cells || cell_bytes > site->size || (first | range.start) % cell_bytes != 0 ||
        (region->shared && first > 0))
        return (CheckedWindow){};
    window.cells = owner->cells + first / cell_bytes;
    window.granule = owner->granule;
    window.misalignment |= cell_bytes - 1;
    return window;
}

// Whether the inline code for `site` has all the checks that `window` needs.
static bool allows_inline_access(const ThreadState *thread, const Site *site,
                                 const CheckedWindow *window)
{
    if (site->space != SPACE_LOCAL)
        return !window->cells && !window->uninitialized;
    // One record then stands for all accesses of its kind in its epoch.
    return window->cells && window->uninitialized && window->misalignment == site->misalignment &&
           1U << window->granule >= sizeof(uint32_t) && thread->is_simple[SPACE_LOCAL] &&
           thread->max_peers[SPACE_LOCAL] == 1;
}

static void move_window(ThreadState *thread, SiteIndex site_index, uint64_t address,
                        CheckedWindow *window)
{
    if (address - window->start < window->limit)
        return;
    const Site *site = thread_get_site(thread, site_index);
    *window = make_window(thread, site, address);
    window->inline_limit = allows_inline_access(thread, site, window) ? window->limit : 0;
}

SPECIALIZED bool is_inside(const CheckedWindow *window, uint64_t address)
{
    return address - window->start < window->limit && !(address & window->misalignment);
}

SPECIALIZED bool is_initialized(const CheckedWindow *window, uint64_t offset, size_t size)
{
    return !window->uninitialized || !memory_has_nonzero_byte(window->uninitialized + offset, size);
}

// A read may update some of the cells before it fails, since repeating it changes nothing.
SPECIALIZED bool try_update_cells(const ThreadState *thread, const CheckedWindow *window,
                                  uint64_t offset, size_t size, AccessKind kind)
{
    if (!window->cells)
        return true;
    const ShadowWord now = thread->shadow_bits | window->shadow_bits;
    if (shadow_word_get_kind(now) != kind)
        __builtin_unreachable();
    ShadowWord *cell = &window->cells[offset >> window->granule];
    const size_t count = size >> window->granule;
    if (window->shared)
        return count == 1 && shared_race_try_fast_path(thread, window->shared, offset, cell, now);
    if (size == 1 || G_LIKELY(count == 1))
        return race_try_fast_path(thread, window->space, cell, now);
    for (size_t i = 0; i < count && kind != ACCESS_READ; i++) {
        if (!race_try_fast_path(thread, window->space, &(ShadowWord){cell[i]}, now))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!race_try_fast_path(thread, window->space, &cell[i], now))
            return false;
    }
    return true;
}

G_GNUC_NO_INLINE static View load_slowly(ThreadState *thread, SiteIndex site_index,
                                         uint64_t address, CheckedWindow *window)
{
    const View view = memory_load(thread, site_index, address);
    move_window(thread, site_index, address, window);
    return view;
}

SPECIALIZED View load_bytes(ThreadState *thread, SiteIndex site_index, uint64_t address,
                            CheckedWindow *window, size_t size)
{
    const uint64_t offset = address - window->start;
    if (G_LIKELY(is_inside(window, address) && is_initialized(window, offset, size) &&
                 try_update_cells(thread, window, offset, size, ACCESS_READ)))
        return (View){window->bytes + offset, (uint8_t *)memory_zeros};
    return load_slowly(thread, site_index, address, window);
}

G_GNUC_NO_INLINE static void store_slowly(ThreadState *thread, SiteIndex site_index,
                                          uint64_t address, uint64_t any_uninitialized,
                                          CheckedWindow *window)
{
    memory_store(thread, site_index, address, any_uninitialized);
    move_window(thread, site_index, address, window);
}

SPECIALIZED void store_bytes(ThreadState *thread, SiteIndex site_index, uint64_t address,
                             uint64_t any_uninitialized, CheckedWindow *window, size_t size)
{
    const uint64_t offset = address - window->start;
    if (G_UNLIKELY(any_uninitialized || !is_inside(window, address) ||
                   !try_update_cells(thread, window, offset, size, ACCESS_WRITE))) {
        store_slowly(thread, site_index, address, any_uninitialized, window);
        return;
    }
    uint8_t *uninitialized = window->uninitialized;
    memcpy(window->bytes + offset, thread->staged, size);
    if (uninitialized)
        memset(uninitialized + offset, 0, size);
}

#define DEFINE_CHECKED_ACCESSES(size)                                                              \
    View checked_load_##size(ThreadState *thread, SiteIndex site_index, uint64_t address,          \
                             uint64_t window_index)                                                \
    {                                                                                              \
        return load_bytes(thread, site_index, address, &thread->checked_windows[window_index],     \
                          size);                                                                   \
    }                                                                                              \
    void checked_store_##size(ThreadState *thread, SiteIndex site_index, uint64_t address,         \
                              uint64_t any_uninitialized, uint64_t window_index)                   \
    {                                                                                              \
        store_bytes(thread, site_index, address, any_uninitialized,                                \
                    &thread->checked_windows[window_index], size);                                 \
    }
EACH_CHECKED_SIZE(DEFINE_CHECKED_ACCESSES)

G_GNUC_NO_INLINE static AtomicResult add_slowly(ThreadState *thread, SiteIndex site_index,
                                                uint64_t address, uint64_t operand,
                                                uint64_t any_uninitialized, CheckedWindow *window)
{
    const AtomicResult result =
        atomics_apply(thread, site_index, address, operand, 0, any_uninitialized);
    move_window(thread, site_index, address, window);
    return result;
}

AtomicResult checked_add_4(ThreadState *thread, SiteIndex site_index, uint64_t address,
                           uint64_t operand, uint64_t any_uninitialized, uint64_t window_index)
{
    CheckedWindow *window = &thread->checked_windows[window_index];
    const uint64_t offset = address - window->start;
    if (G_UNLIKELY(any_uninitialized || !is_inside(window, address)))
        return add_slowly(thread, site_index, address, operand, any_uninitialized, window);
    uint32_t *word = (uint32_t *)(window->bytes + offset);
    if (window->shared) {
        // The site has a window, so its class is that of the region's other atomics.
        PendingAtomic *pending = atomics_get_pending_entry(thread, (uint8_t *)word);
        if (G_LIKELY(pending->bytes == (uint8_t *)word)) {
            pending->operand += operand;
            return (AtomicResult){};
        }
    } else if (G_LIKELY(is_initialized(window, offset, sizeof *word) &&
                        try_update_cells(thread, window, offset, sizeof *word, ACCESS_ATOMIC))) {
        const uint32_t old = *word;
        *word = old + (uint32_t)operand;
        thread->item->failed_swaps = 0;
        return (AtomicResult){old, 0};
    }
    return add_slowly(thread, site_index, address, operand, 0, window);
}
