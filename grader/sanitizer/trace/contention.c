#include "sanitizer/trace/contention.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/program.h"
#include "profile/requests.h"
#include "sanitizer/trace/trace_state.h"

#include <math.h>

#define ADDRESS_SLOTS ((size_t)1 << 14)
#define RETRY_OPERATIONS 4 // between two attempts: compare, branch, move and compute
#define NOISE_DEVIATIONS 4 // by which the most frequent of many equally likely addresses stands out

// The updates of one address.
typedef struct {
    uint64_t address;
    uint32_t count;
    uint32_t group;       // the last that updated it
    uint32_t group_count; // of that group's updates
} AddressUpdates;

// The updates in one address space. A pair is two updates of one address.
typedef struct {
    AddressUpdates *slots; // direct-mapped, so rarely updated addresses displace each other
    double count;
    double request_count;
    double max_address_count;
    double pairs_within_groups;
    double pairs_between_groups;
    double count_before_group;
    double possible_pairs_between_groups;
} Updates;

struct Contention {
    Updates global;
    Updates local;
    uint32_t group;
    // A flag's address -> 1 + the length of the chain of waits that preceded its first write.
    GHashTable *flag_depths;
    unsigned group_depth;
    unsigned max_depth;
};

Contention *contention_new(void)
{
    Contention *contention = g_new0(Contention, 1);
    contention->flag_depths = g_hash_table_new(NULL, NULL);
    return contention;
}

void contention_free(Contention *contention)
{
    g_free(contention->global.slots);
    g_free(contention->local.slots);
    g_hash_table_unref(contention->flag_depths);
    g_free(contention);
}

static void count_updates(Updates *updates, uint32_t group, const WarpRequest *request)
{
    if (!updates->slots)
        updates->slots = g_new0(AddressUpdates, ADDRESS_SLOTS);
    for (unsigned i = 0; i < request->count; i++) {
        const uint64_t address = request->addresses[i];
        AddressUpdates *slot = &updates->slots[trace_hash_word(address) % ADDRESS_SLOTS];
        if (slot->address != address)
            *slot = (AddressUpdates){address};
        if (slot->group != group)
            slot->group_count = 0;
        slot->group = group;
        updates->pairs_within_groups += slot->group_count;
        updates->pairs_between_groups += slot->count++ - slot->group_count++;
        updates->max_address_count = MAX(updates->max_address_count, slot->count);
    }
    updates->count += request->count;
    updates->request_count++;
    updates->possible_pairs_between_groups += request->count * updates->count_before_group;
}

// In each round one lane succeeds for each address, and a swap takes a pass for each of its two
// operands. The first attempt's first passes are already counted.
static void add_local_retries(Trace *trace, const Probe *probe, const WarpRequest *request)
{
    const Gpu *gpu = trace->gpu;
    SectorUse uses[GPU_MAX_WARP];
    const unsigned sector_count = request_find_sectors(gpu, request, uses);
    unsigned rounds = 1;
    for (unsigned i = 0; i < sector_count; i++)
        rounds = MAX(rounds, uses[i].max_on_one_address);
    const double passes = request_count_bank_passes(gpu, request, REQUEST_ATOMIC).passes;
    Counts *counts = &trace->lines[probe->line].counts;
    counts->retry_passes += passes * rounds;
    counts->local_atomic_passes += passes * rounds;
    trace->warp.seconds +=
        rounds * (gpu->latency.local + RETRY_OPERATIONS * gpu->latency.operation +
                  passes * gpu->size.multiprocessors / gpu->rate.local_atomic_passes);
}

// Only a flag's first write counts. A group that publishes a partial result before it waits, as in
// a scan with look-back, does not hold up the next group.
static void follow_flags(Trace *trace, const Probe *probe, const WarpRequest *request)
{
    Contention *contention = trace->contention;
    const bool is_write =
        probe->kind == REQUEST_ATOMIC || (probe->kind == REQUEST_WRITE && probe->is_volatile);
    for (unsigned i = 0; (probe->is_poll || is_write) && i < request->count; i++) {
        void *flag = GSIZE_TO_POINTER(request->addresses[i]);
        const unsigned depth = GPOINTER_TO_UINT(g_hash_table_lookup(contention->flag_depths, flag));
        if (probe->is_poll)
            contention->group_depth = MAX(contention->group_depth, depth);
        else if (depth == 0)
            g_hash_table_insert(contention->flag_depths, flag,
                                GUINT_TO_POINTER(contention->group_depth + 1));
    }
    if (contention->group_depth > contention->max_depth) {
        contention->max_depth = contention->group_depth;
        trace->lines[probe->line].counts.handoffs++;
    }
}

void contention_add_request(Trace *trace, const Probe *probe, const WarpRequest *request)
{
    Contention *contention = trace->contention;
    Counts *counts = &trace->lines[probe->line].counts;
    if (probe->is_update && probe->space == SPACE_LOCAL) {
        count_updates(&contention->local, contention->group, request);
        add_local_retries(trace, probe, request);
    } else if (probe->is_update && probe->space == SPACE_GLOBAL) {
        count_updates(&contention->global, contention->group, request);
        counts->updates += request->count;
        counts->update_requests++;
    } else if (probe->space == SPACE_GLOBAL && !probe->takes_lock) {
        follow_flags(trace, probe, request);
    }
}

void contention_end_group(Contention *contention)
{
    contention->group++;
    contention->group_depth = 0;
    contention->global.count_before_group = contention->global.count;
}

// Each other warp that holds an update of the same address gets there first half of the time.
static void add_retries_between_warps(Trace *trace, const Updates *updates)
{
    const double group_count = fmax(trace->groups_run, 1);
    const double warp_count = fmin(ceil(trace->launch->group_size / trace->gpu->size.warp),
                                   updates->request_count / group_count);
    const double overlap = 2 * updates->pairs_within_groups / updates->count /
                           fmax(updates->request_count / group_count - 1, 1);
    const double retries = fmax(warp_count - 1, 0) * fmin(overlap, 1) / 2;
    for (unsigned number = 0; number <= trace->unit->lines->len; number++) {
        Counts *counts = &trace->lines[number].counts;
        counts->local_atomic_passes += retries * counts->retry_passes;
        counts->retry_passes *= 1 + retries;
    }
}

void contention_end_launch(Trace *trace)
{
    const Updates *global = &trace->contention->global;
    if (trace->contention->local.count > 0)
        add_retries_between_warps(trace, &trace->contention->local);
    if (global->count == 0)
        return;
    trace->launch->group_update_repeats = 2 * global->pairs_within_groups / global->count;
    if (global->pairs_between_groups == 0)
        return;
    // With skewed addresses, the work-items gather at the most frequent one.
    const double hottest =
        global->max_address_count - NOISE_DEVIATIONS * sqrt(global->max_address_count);
    trace->launch->update_overlap =
        fmax(global->pairs_between_groups / global->possible_pairs_between_groups,
             hottest / global->count);
}
