// During a transaction, a cell has one of these values, in ascending order:
//
// - expired;
// - final: a record from before the transaction, or `Transaction.first_record` plus a kind;
// - a record of one group of the transaction;
// - a list of one group, with the thread's index and the kind added to FIRST_THREAD_LIST_EPOCH;
// - final: a list from before the transaction.
#include "sanitizer/runtime/shared_races.h"
#include "sanitizer/runtime/race_report.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/transaction.h"

#include <string.h>

#define THREAD_LIST_TAG ((ShadowWord)FIRST_THREAD_LIST_EPOCH << SHADOW_EPOCH_SHIFT)
#define KIND_BITS 3

static_assert(ACCESS_KIND_COUNT < 1 << KIND_BITS, "the kind of a mixed list must fit its field");

static ShadowWord to_serial_list(ShadowWord cell)
{
    return ACCESS_LIST_TAG | (uint32_t)cell;
}

// Other threads cannot read this thread's pool, so the cell itself states the kind of the list.
static ShadowWord to_thread_list(const ThreadState *thread, ShadowWord cell)
{
    const ShadowWord fields =
        thread->index << KIND_BITS | access_list_get_kind(thread->launch->access_lists, cell);
    return THREAD_LIST_TAG | fields << SHADOW_EPOCH_SHIFT | (uint32_t)cell;
}

static bool is_thread_list(ShadowWord cell)
{
    return cell >= THREAD_LIST_TAG && cell < ACCESS_LIST_TAG;
}

static unsigned get_list_fields(ShadowWord cell)
{
    return (unsigned)((cell - THREAD_LIST_TAG) >> SHADOW_EPOCH_SHIFT);
}

static bool is_claimed_by_current_group(const ThreadState *thread, ShadowWord cell)
{
    if (!is_thread_list(cell))
        return thread_is_in_current_group(thread, cell);
    return get_list_fields(cell) >> KIND_BITS == thread->index &&
           access_list_get_first(thread->launch->access_lists, to_serial_list(cell)) >=
               thread->group_start;
}

static bool is_final(const Transaction *transaction, ShadowWord cell)
{
    return cell >= ACCESS_LIST_TAG || cell <= transaction->first_record + ACCESS_KIND_COUNT;
}

// Returns ACCESS_KIND_COUNT if the records of `cell` have several kinds.
static AccessKind get_cell_kind(const Transaction *transaction, ShadowWord cell)
{
    if (is_thread_list(cell))
        return get_list_fields(cell) % (1 << KIND_BITS);
    return cell >= ACCESS_LIST_TAG ? access_list_get_kind(transaction->earlier_lists, cell)
                                   : shadow_word_get_kind(cell);
}

// Returns the new value of a cell that is expired, or claimed by the current group.
static ShadowWord update_own_cell(ThreadState *thread, Race *race, ShadowWord before)
{
    ShadowWord cell = is_thread_list(before) ? to_serial_list(before) : before;
    if (!race_try_fast_path(thread, SPACE_GLOBAL, &cell, race->later))
        race_update_cell(thread, race, &cell);
    if (cell < ACCESS_LIST_TAG)
        return cell;
    if (!thread->transaction->has_access_lists)
        thread->transaction->has_access_lists = true;
    return to_thread_list(thread, cell);
}

// Returns the new value of a cell that another group has accessed, or aborts the transaction.
static ShadowWord share_cell(ThreadState *thread, const Site *site, Race *race, ShadowWord before)
{
    const Transaction *transaction = thread->transaction;
    const AccessKind kind = shadow_word_get_kind(race->later);
    if (get_cell_kind(transaction, before) != kind)
        thread_abort_transaction(thread);
    if (kind == ACCESS_READ || kind == ACCESS_ATOMIC)
        return is_final(transaction, before) ? before : transaction->first_record + kind;
    // Groups that set a flag which an earlier group has set each count one note, in any order.
    if (kind != ACCESS_WRITE || !race->same_value || before >= transaction->first_record ||
        site->padding_mask)
        thread_abort_transaction(thread);
    race->earlier = before;
    race_report(thread, race);
    return before;
}

// Waits until every other thread is between two chunks of groups, or is in this function.
static void split_cells(ThreadState *thread, SharedRegion *shared, unsigned granule)
{
    Transaction *transaction = thread->transaction;
    pthread_rwlock_unlock(&transaction->cells_lock);
    pthread_rwlock_wrlock(&transaction->cells_lock);
    const bool is_needed = !shared->region->cells || granule < shared->region->granule;
    // A thread's list would be in several cells, each of which could free it.
    const bool is_possible = !shared->region->cells || !transaction->has_access_lists;
    if (is_needed && is_possible) {
        transaction->has_resized_cells = true;
        shared_region_split_cells(shared, granule);
    }
    pthread_rwlock_unlock(&transaction->cells_lock);
    pthread_rwlock_rdlock(&transaction->cells_lock);
    thread_clear_checked_windows(thread);
    if (is_needed && !is_possible)
        thread_abort_transaction(thread);
}

// Returns the cell's new value. `value` is as for race_check_access().
static ShadowWord check_cell(ThreadState *thread, const Site *site, const Region *region,
                             uint64_t offset, const uint8_t *value)
{
    const Region *original = region->shared->region;
    if (!shared_region_is_saved(region->shared, offset))
        shared_region_save_block(region->shared, offset);
    ShadowWord *cell = &original->cells[offset >> original->granule];
    for (ShadowWord before = __atomic_load_n(cell, __ATOMIC_RELAXED);;) {
        const ShadowWord now = thread->shadow_bits | site->shadow_bits;
        ShadowWord after = now;
        if (before >= thread->expired_before[SPACE_GLOBAL]) {
            // The comparison matters only if the cell has a write, and then its bytes are stable.
            Race race = {
                .region = region,
                .offset = offset,
                .later = now,
                .same_value = !value || memcmp(value, region->bytes + offset,
                                               (size_t)1 << original->granule) == 0,
            };
            after = is_claimed_by_current_group(thread, before)
                        ? update_own_cell(thread, &race, before)
                        : share_cell(thread, site, &race, before);
        }
        if (after == before || __atomic_compare_exchange_n(cell, &before, after, false,
                                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return after;
    }
}

bool shared_race_check_access(ThreadState *thread, const Site *site, const Region *region,
                              uint64_t offset, uint64_t size, const uint8_t *value)
{
    const Region *original = region->shared->region;
    const unsigned granule = race_get_granule(offset, size);
    if (!original->cells || granule < original->granule)
        split_cells(thread, region->shared, granule);
    bool are_all_final = true;
    for (uint64_t done = 0; done < size; done += (uint64_t)1 << original->granule) {
        const ShadowWord cell =
            check_cell(thread, site, region, offset + done, value ? value + done : NULL);
        are_all_final &= is_final(thread->transaction, cell);
    }
    return are_all_final;
}
