// The race detector's slow path: compares an access with every record in its cells.
#include "sanitizer/runtime/races.h"
#include "model/program.h"
#include "sanitizer/runtime/compiled_unit.h"
#include "sanitizer/runtime/copy_queue.h"
#include "sanitizer/runtime/launch_state.h"
#include "sanitizer/runtime/local_dependence.h"
#include "sanitizer/runtime/race_report.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/scoped_order.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/sync_graph.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/runtime/transaction.h"

#define MAX_ACCESS_LIST_LENGTH (ACCESS_KIND_COUNT * MAX_SYNCHRONIZING_PEERS + 8)

typedef struct {
    ShadowWord record;
    uint32_t next;
} Link;

struct AccessListPool {
    GArray *links; // link 0 ends a list
    uint32_t free_head;
};

// A cell's records, newest first.
typedef struct {
    unsigned count;
    ShadowWord records[MAX_ACCESS_LIST_LENGTH];
} AccessList;

AccessListPool *access_list_pool_new(void)
{
    AccessListPool *access_lists = g_new0(AccessListPool, 1);
    access_lists->links = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Link)), 1);
    return access_lists;
}

void access_list_pool_free(AccessListPool *access_lists)
{
    g_array_unref(access_lists->links);
    g_free(access_lists);
}

bool access_list_pool_is_unused(const AccessListPool *access_lists)
{
    return access_lists->links->len == 1;
}

void access_list_pool_mark_used(AccessListPool *access_lists)
{
    g_array_set_size(access_lists->links, access_lists->links->len + 1);
}

ShadowWord access_list_get_first(const AccessListPool *access_lists, ShadowWord cell)
{
    return g_array_index(access_lists->links, Link, (uint32_t)cell).record;
}

AccessKind access_list_get_kind(const AccessListPool *access_lists, ShadowWord cell)
{
    const AccessKind kind = shadow_word_get_kind(access_list_get_first(access_lists, cell));
    for (uint32_t index = (uint32_t)cell; index;) {
        const Link *link = &g_array_index(access_lists->links, Link, index);
        if (shadow_word_get_kind(link->record) != kind)
            return ACCESS_KIND_COUNT;
        index = link->next;
    }
    return kind;
}

// Reads a cell into `access_list`, and returns its links to the pool.
static void access_list_take(AccessListPool *access_lists, ShadowWord cell, AccessList *access_list)
{
    access_list->count = 0;
    if (cell < ACCESS_LIST_TAG) {
        access_list->records[access_list->count++] = cell;
        return;
    }
    for (uint32_t index = (uint32_t)cell; index;) {
        Link *link = &g_array_index(access_lists->links, Link, index);
        const uint32_t next = link->next;
        DEBUG_ASSERT(access_list->count < MAX_ACCESS_LIST_LENGTH);
        access_list->records[access_list->count++] = link->record;
        link->next = access_lists->free_head;
        access_lists->free_head = index;
        index = next;
    }
}

static ShadowWord access_list_store(AccessListPool *access_lists, const ShadowWord *records,
                                    unsigned count)
{
    if (count == 1)
        return records[0];
    uint32_t head = 0;
    while (count > 0) {
        if (!access_lists->free_head) {
            access_lists->free_head = access_lists->links->len;
            g_array_set_size(access_lists->links, access_lists->free_head + 1);
        }
        const uint32_t index = access_lists->free_head;
        Link *link = &g_array_index(access_lists->links, Link, index);
        access_lists->free_head = link->next;
        *link = (Link){records[--count], head};
        head = index;
    }
    return ACCESS_LIST_TAG | head;
}

// Cells start as wide as the first access, and are split at the first narrower one.
static void refine_granule(ThreadState *thread, Region *region, unsigned granule)
{
    g_assert(!region->cells || granule < region->granule);
    Region coarse = *region;
    region_create_cells(region, granule, !thread->launch->is_sample);
    thread_clear_checked_windows(thread);
    if (thread->transaction)
        thread->transaction->has_resized_cells = true;
    if (!coarse.cells)
        return;
    const size_t parts = (size_t)1 << (coarse.granule - granule);
    const size_t count = region_get_shadow_size(region) / sizeof(ShadowWord);
    for (size_t first = 0; first < count; first += parts) {
        if (!coarse.cells[first / parts])
            continue;
        AccessList access_list;
        access_list_take(thread->launch->access_lists, coarse.cells[first / parts], &access_list);
        for (size_t i = first; i < MIN(first + parts, count); i++)
            region->cells[i] = access_list_store(thread->launch->access_lists, access_list.records,
                                                 access_list.count);
    }
    region_free_shadow(&coarse);
}

static bool kinds_conflict(AccessKind a, AccessKind b)
{
    const AccessKind low = MIN(a, b);
    const AccessKind high = MAX(a, b);
    return high >= ACCESS_WRITE || low == ACCESS_UNCHECKED_ATOMIC_STORE ||
           (low == ACCESS_READ && high >= ACCESS_ATOMIC);
}

static bool is_copy(ShadowWord record)
{
    return shadow_word_get_item(record) >= FIRST_COPY_ITEM;
}

static bool is_ordered_in_group(const ThreadState *thread, ShadowWord before, Space space)
{
    if (thread->block)
        return scoped_order_is_ordered_in_block(thread, before, space);
    if (before < thread->group_start)
        return false;
    if (shadow_word_get_item(before) == shadow_word_get_item(thread->shadow_bits))
        return true;
    if (is_copy(before))
        return !copies_is_pending(thread->copies, shadow_word_get_item(before));
    return before < thread->epoch[space] || thread->launch->item_count == 1;
}

static bool is_acquired(ThreadState *thread, ShadowWord before, Space space)
{
    return thread->launch->sync_graph &&
           (thread->block ? scoped_order_is_acquired(thread, before)
                          : sync_graph_happens_before(thread, before, space));
}

// Whether `later`, which happens after `before`, races with all that `before` could race with.
static bool subsumes(const ThreadState *thread, ShadowWord before, ShadowWord later)
{
    if (shadow_word_get_kind(before) != shadow_word_get_kind(later))
        return false;
    const CompiledUnit *compiled = thread->run->compiled;
    return !thread->launch->code->has_block_scope ||
           compiled_unit_get_access(compiled, before)->has_block_scope <=
               compiled_unit_get_access(compiled, later)->has_block_scope;
}

// Reports the races with `race->later`, and drops the records that it subsumes.
static void compare_accesses(ThreadState *thread, Race *race, AccessList *access_list)
{
    const Space space = race->region->space;
    const AccessKind later_kind = shadow_word_get_kind(race->later);
    const bool stores_same = race->same_value;
    unsigned reported_line = UINT_MAX;
    unsigned kept = 0;
    for (unsigned i = 0; i < access_list->count; i++) {
        ShadowWord before = access_list->records[i];
        if (before < thread->expired_before[space])
            continue;
        const AccessKind earlier_kind = shadow_word_get_kind(before);
        bool ordered = is_ordered_in_group(thread, before, space);
        const Relation relation = thread->launch->code->scoped_fences
                                      ? scoped_order_get_relation(thread, before, race->later)
                                      : RELATION_DEFAULT;
        if (relation == RELATION_OBSERVED)
            continue;
        if (!ordered && (relation == RELATION_DEFAULT ? kinds_conflict(earlier_kind, later_kind)
                                                      : relation == RELATION_OUT_OF_SCOPE)) {
            ordered = is_acquired(thread, before, space);
            // Otherwise each write under a lock would search back to the first holder's accesses.
            if (ordered && thread->block && later_kind >= ACCESS_WRITE)
                continue;
            race->earlier = before;
            race->same_value =
                stores_same && earlier_kind == ACCESS_WRITE && later_kind == ACCESS_WRITE;
            // One access counts once, however many records of that line it conflicts with.
            const unsigned line =
                compiled_unit_get_access(thread->run->compiled, before)->position.line;
            if (!ordered && line != reported_line)
                race_report(thread, race);
            if (!ordered && !race->same_value)
                reported_line = line;
        }
        if (earlier_kind == ACCESS_WRITE && !stores_same)
            before = shadow_word_with_kind(before, ACCESS_STRICT_WRITE);
        if (!ordered || !subsumes(thread, before, race->later))
            access_list->records[kept++] = before;
    }
    access_list->count = kept;
}

// Describes the records of one kind in a cell.
typedef struct {
    unsigned total;
    unsigned seen; // that are newer than the one being decided
    ShadowWord oldest;
    ShadowWord other_warp; // the oldest from another warp than `oldest`; 0 if there is none
} Peers;

static bool is_needed(const ThreadState *thread, Space space, ShadowWord record, Peers *peers)
{
    const unsigned max_peers = thread->max_peers[space];
    const unsigned newer = peers->seen++;
    const unsigned total = peers->total;
    // A release/acquire edge can order any of the records, so no choice is exact. The oldest and
    // the newest are the most likely to race.
    if (max_peers == MAX_SYNCHRONIZING_PEERS)
        return newer < max_peers / 2 || total - newer <= max_peers / 2;
    // Overwritten values are already ordered, or have been reported.
    if (shadow_word_get_kind(record) == ACCESS_STRICT_WRITE)
        return newer < max_peers;
    // A record from an earlier group races with every access that the other records would.
    if (peers->oldest < thread->group_start)
        return total - newer == 1;
    // So does a pair from two warps, since a warp barrier can order only one of them.
    if (max_peers == MAX_WARP_PEERS && peers->other_warp)
        return total - newer == 1 || record == peers->other_warp;
    return total - newer <= max_peers;
}

static unsigned prune_access_list(const ThreadState *thread, Space space, ShadowWord *records,
                                  unsigned count)
{
    Peers by_kind[ACCESS_KIND_COUNT] = {};
    for (unsigned i = count; i-- > 0;) {
        Peers *peers = &by_kind[shadow_word_get_kind(records[i])];
        if (is_copy(records[i]))
            continue;
        if (peers->total++ == 0)
            peers->oldest = records[i];
        else if (!peers->other_warp && shadow_word_get_item(records[i]) / WARP_SIZE !=
                                           shadow_word_get_item(peers->oldest) / WARP_SIZE)
            peers->other_warp = records[i];
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < count && kept < MAX_ACCESS_LIST_LENGTH; i++) {
        if (is_copy(records[i]) ||
            is_needed(thread, space, records[i], &by_kind[shadow_word_get_kind(records[i])]))
            records[kept++] = records[i];
    }
    return kept;
}

void race_update_cell(ThreadState *thread, Race *race, ShadowWord *cell)
{
    AccessList access_list;
    access_list_take(thread->launch->access_lists, *cell, &access_list);
    compare_accesses(thread, race, &access_list);
    ShadowWord records[MAX_ACCESS_LIST_LENGTH + 1];
    records[0] = race->later;
    memcpy(records + 1, access_list.records, access_list.count * sizeof(ShadowWord));
    const unsigned count =
        prune_access_list(thread, race->region->space, records, access_list.count + 1);
    *cell = access_list_store(thread->launch->access_lists, records, count);
}

void race_check_slow_path(ThreadState *thread, const Site *site, Region *region, uint64_t offset,
                          uint64_t size, const uint8_t *value)
{
    if (thread->run->tests_local_dependence) {
        local_dependence_apply(thread, region, offset, size, value != NULL);
        return;
    }
    const unsigned granule = race_get_granule(offset, size);
    if (!region->cells || granule < region->granule)
        refine_granule(thread, region, granule);
    const uint64_t width = (uint64_t)1 << region->granule;
    const ShadowWord now = thread->shadow_bits | site->shadow_bits;
    for (uint64_t done = 0; done < size; done += width) {
        ShadowWord *cell = &region->cells[(offset + done) >> region->granule];
        if (race_try_fast_path(thread, region->space, cell, now))
            continue;
        Race race = {
            .region = region,
            .offset = offset + done,
            .later = now,
            .same_value = !value || memcmp(value + done, region->bytes + offset + done, width) == 0,
        };
        race_update_cell(thread, &race, cell);
    }
}
