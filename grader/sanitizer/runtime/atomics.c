#include "sanitizer/runtime/atomics.h"
#include "sanitizer/runtime/arithmetic.h"
#include "sanitizer/runtime/bounds.h"
#include "sanitizer/runtime/races.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/scoped_order.h"
#include "sanitizer/runtime/shared_races.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/store_watch.h"
#include "sanitizer/runtime/sync_graph.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/runtime/uninitialized.h"

#define CAS_YIELD_THRESHOLD 4
// Each retry takes a turn of the scheduler, so a compare-and-swap that keeps failing is charged
// extra steps.
#define CAS_RETRY_LIMIT 65536
#define CAS_RETRY_STEPS 64

// The operands and the result are the bits of floating-point numbers of `size` bytes.
static uint64_t add_floats(uint32_t size, uint64_t left, uint64_t right)
{
    if (size == sizeof(uint16_t))
        return half_from_double((double)half_to_float(left) + half_to_float(right), ROUND_NEAREST);
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } sum = {left}, addend = {right};
    if (size == sizeof(float))
        sum.as_float += addend.as_float;
    else
        sum.as_double += addend.as_double;
    return sum.bits;
}

static uint64_t compute_result(const Site *site, uint64_t old, uint64_t operand, uint64_t expected)
{
    // Flipping the sign bit turns a signed comparison into an unsigned one.
    const uint64_t sign = (uint64_t)site->is_signed << (8 * site->size - 1);
    switch (site->operation) {
    case ATOMIC_ADD:
        return old + operand;
    case ATOMIC_SUB:
        return old - operand;
    case ATOMIC_MIN:
        return MIN(old ^ sign, operand ^ sign) ^ sign;
    case ATOMIC_MAX:
        return MAX(old ^ sign, operand ^ sign) ^ sign;
    case ATOMIC_AND:
        return old & operand;
    case ATOMIC_OR:
        return old | operand;
    case ATOMIC_XOR:
        return old ^ operand;
    case ATOMIC_FLOAT_ADD:
        return add_floats(site->size, old, operand);
    case ATOMIC_WRAPPING_INC:
        return old >= operand ? 0 : old + 1;
    case ATOMIC_WRAPPING_DEC:
        return old == 0 || old > operand ? operand : old - 1;
    case ATOMIC_XCHG:
        return operand;
    default:
        return old == expected ? operand : old;
    }
}

static uint64_t load_word(const uint8_t *bytes, uint32_t size)
{
    return size == sizeof(uint32_t)   ? *(const uint32_t *)bytes
           : size == sizeof(uint64_t) ? *(const uint64_t *)bytes
                                      : *(const uint16_t *)bytes;
}

static void store_word(uint8_t *bytes, uint32_t size, uint64_t bits)
{
    if (size == sizeof(uint32_t))
        *(uint32_t *)bytes = (uint32_t)bits;
    else if (size == sizeof(uint64_t))
        *(uint64_t *)bytes = bits;
    else
        *(uint16_t *)bytes = (uint16_t)bits;
}

G_GNUC_NO_INLINE static void track_uninitialized(ThreadState *thread, Site *site, Region *region,
                                                 uint64_t offset, uint64_t before, uint64_t operand,
                                                 bool is_operand_uninitialized)
{
    if (before)
        uninitialized_record_read(thread, site, region, offset, site->size);
    uint64_t after = UINT64_MAX;
    if (!is_operand_uninitialized && site->operation == ATOMIC_XCHG)
        after = 0;
    else if (!is_operand_uninitialized &&
             (site->operation == ATOMIC_AND || site->operation == ATOMIC_OR))
        after = before & (site->operation == ATOMIC_AND ? operand : ~operand);
    uninitialized_record_write(thread, site, region, offset, site->size, (const uint8_t *)&after);
    store_word(region->uninitialized + offset, site->size, after);
}

// The operations of one class give the same result in any order.
static unsigned get_atomic_class(const Site *site)
{
    const bool is_comparison = site->operation == ATOMIC_MIN || site->operation == ATOMIC_MAX;
    return site->size << 8 | MAX(site->operation, ATOMIC_SUB) << 1 |
           (is_comparison && site->is_signed);
}

// A subtraction's operand is negated, so that all of its class can be combined alike.
static uint64_t combine_operands(const Site *site, uint64_t left, uint64_t right)
{
    return site->operation <= ATOMIC_SUB ? left + right : compute_result(site, left, right, 0);
}

#define UPDATE_ATOMICALLY(type, bytes, site, operand)                                              \
    for (type old = __atomic_load_n((type *)(bytes), __ATOMIC_RELAXED);                            \
         !__atomic_compare_exchange_n((type *)(bytes), &old,                                       \
                                      (type)combine_operands(site, old, operand), true,            \
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED);)                        \
    continue

static void update_shared_word(const PendingAtomic *update)
{
    if (update->site->size == sizeof(uint32_t))
        UPDATE_ATOMICALLY(uint32_t, update->bytes, update->site, update->operand);
    else
        UPDATE_ATOMICALLY(uint64_t, update->bytes, update->site, update->operand);
}

void atomics_flush_pending(const ThreadState *thread)
{
    for (size_t i = 0; thread->pending_atomics && i < PENDING_ATOMIC_COUNT; i++) {
        if (thread->pending_atomics[i].bytes)
            update_shared_word(&thread->pending_atomics[i]);
    }
}

G_GNUC_NO_INLINE static void apply_uncombined_atomic(ThreadState *thread, const Region *region,
                                                     uint64_t offset, const PendingAtomic *update)
{
    const Site *site = update->site;
    unsigned atomic_class = region->shared->atomic_class;
    if (!atomic_class && atomic_compare_exchange_strong(&region->shared->atomic_class,
                                                        &atomic_class, get_atomic_class(site)))
        atomic_class = get_atomic_class(site);
    if (atomic_class != get_atomic_class(site) || site->size < sizeof(uint32_t))
        thread_abort_transaction(thread);
    const uint64_t updated =
        combine_operands(site, load_word(update->bytes, site->size), update->operand);
    const bool is_final = shared_race_check_access(thread, site, region, offset, site->size,
                                                   (const uint8_t *)&updated);
    if (region->uninitialized && load_word(region->uninitialized + offset, site->size))
        thread_abort_transaction(thread);
    if (!thread->pending_atomics)
        thread->pending_atomics = g_new0(PendingAtomic, PENDING_ATOMIC_COUNT);
    PendingAtomic *entry = atomics_get_pending_entry(thread, update->bytes);
    if (is_final && !entry->bytes)
        *entry = *update;
    else
        update_shared_word(update);
}

// KernelCode.is_serial excludes the atomics that do not commute, or whose result is used.
SPECIALIZED void apply_shared_atomic(ThreadState *thread, const Site *site, const Region *region,
                                     uint64_t offset, uint64_t operand)
{
    uint8_t *bytes = region->bytes + offset;
    operand = site->operation == ATOMIC_SUB ? -operand : operand;
    PendingAtomic *entry =
        thread->pending_atomics ? atomics_get_pending_entry(thread, bytes) : NULL;
    if (entry && entry->bytes == bytes &&
        (entry->site == site || get_atomic_class(entry->site) == get_atomic_class(site)))
        entry->operand = combine_operands(site, entry->operand, operand);
    else
        apply_uncombined_atomic(thread, region, offset, &(PendingAtomic){bytes, site, operand});
}

SPECIALIZED AtomicResult apply_atomic(ThreadState *thread, Site *site, uint32_t size,
                                      uint64_t address, uint64_t operand, uint64_t expected,
                                      uint64_t any_uninitialized)
{
    uint64_t offset;
    Region *region = bounds_find(thread, site, address, size, &offset);
    if (G_UNLIKELY(!region || !region->writable || !region->bytes)) {
        bounds_report(thread, site->index, address, size);
        return (AtomicResult){expected, 0}; // ends a compare-and-swap loop
    }
    if (region->shared) {
        if (any_uninitialized)
            thread_abort_transaction(thread);
        apply_shared_atomic(thread, site, region, offset, operand);
        return (AtomicResult){};
    }
    const uint64_t old = load_word(region->bytes + offset, size);
    const uint64_t updated = compute_result(site, old, operand, expected);
    const bool failed = site->operation == ATOMIC_CMPXCHG && old != expected;
    thread->item->failed_swaps = failed ? thread->item->failed_swaps + 1 : 0;
    if (G_UNLIKELY(failed && thread->item->failed_swaps > CAS_RETRY_LIMIT))
        thread->steps_left -= CAS_RETRY_STEPS;
    if (G_UNLIKELY(failed) && site->failure_read)
        race_check_access(thread, site->failure_read, region, offset, size, NULL);
    else
        race_check_access(thread, site, region, offset, size, (const uint8_t *)&updated);
    if (G_UNLIKELY(thread->launch->sync_graph) && thread->block)
        scoped_order_add_atomic(thread, site, address, old, failed ? NULL : &(uint64_t){updated});
    else if (thread->launch->sync_graph)
        sync_graph_add_atomic(thread, site, address, !failed);
    if (G_UNLIKELY(region->watch) && !failed)
        store_watch_record(region->watch, thread, site, offset, size);
    store_word(region->bytes + offset, size, updated);
    const uint64_t uninitialized =
        region->uninitialized ? load_word(region->uninitialized + offset, size) : 0;
    // A compare-and-swap that fails on initialized values does not store its operand.
    if (G_UNLIKELY(uninitialized || any_uninitialized) &&
        (uninitialized || !failed || any_uninitialized & ATOMIC_EXPECTED_UNINITIALIZED))
        track_uninitialized(thread, site, region, offset, uninitialized, operand,
                            any_uninitialized);
    return (AtomicResult){old, uninitialized};
}

AtomicResult atomics_apply(ThreadState *thread, SiteIndex site_index, uint64_t address,
                           uint64_t operand, uint64_t expected, uint64_t any_uninitialized)
{
    Site *site = thread_get_site(thread, site_index);
    if (G_LIKELY(site->size == sizeof(uint32_t)))
        return apply_atomic(thread, site, sizeof(uint32_t), address, operand, expected,
                            any_uninitialized);
    DEBUG_ASSERT(site->size == sizeof(uint64_t) || site->size == sizeof(uint16_t));
    return apply_atomic(thread, site, site->size, address, operand, expected, any_uninitialized);
}

// If every retry had to wait its turn, a group's compare-and-swap loops would take quadratic time.
uint64_t atomics_should_yield(const ThreadState *thread)
{
    const unsigned failures = thread->item->failed_swaps;
    return thread->run->reverse_schedule && (failures < CAS_YIELD_THRESHOLD || failures % 2 == 1);
}
