// Follows a request through local memory or the caches. A cache is modelled by age: a sector is
// resident unless more than the cache's capacity has been loaded since its last use.
#include "sanitizer/trace/traffic.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/program.h"
#include "profile/requests.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/trace/contention.h"
#include "sanitizer/trace/observer.h"
#include "sanitizer/trace/trace_state.h"
#include "sanitizer/trace/waits.h"
#include "util/arithmetic.h"
#include "util/pages.h"

#include <math.h>

#define LOCK_ROUND_TRIPS 5 // two atomics, two fences and an access

// NULL for an address that is out of bounds.
static Traffic *find_traffic(Trace *trace, uint64_t address, uint64_t *sector)
{
    Region *region = trace->address_map->table[address >> REGION_SHIFT];
    uint64_t offset = address - region_get_address(address >> REGION_SHIFT);
    if (!region)
        region = address_map_resolve(trace->address_map, address, 1, &offset, ACCESS_READ);
    if (!region || offset >= region->size)
        return NULL;
    const int shift = __builtin_ctz(trace->gpu->size.sector_bytes);
    *sector = offset >> shift;
    if (!region->traffic) {
        region->traffic_size =
            sizeof(Traffic) + ((region->size >> shift) + 1) * sizeof(SectorState);
        region->traffic = pages_new(region->traffic_size, false);
    }
    return region->traffic;
}

typedef struct {
    double l1;
    double l2; // only as far as the other resident warps evict the sector
} Miss;

static double get_eviction_probability(double age, double capacity)
{
    return age > capacity ? 1 - capacity / age : 0;
}

static Miss age_sector(const Trace *trace, SectorState *state)
{
    const uint32_t last = state->l1_time;
    state->l1_time = trace->l1_time;
    if (last < trace->group_start_time) {
        state->is_shared = last != 0;
        return (Miss){.l1 = 1};
    }
    // The group's other warps run concurrently with this one, however long ago they were replayed.
    const double age = last < trace->warp_start_time ? 0 : trace->l1_time - last;
    return (Miss){get_eviction_probability(age, trace->l1_lines),
                  state->is_shared ? 0 : get_eviction_probability(age, trace->l2_lines)};
}

static void access_l2(Trace *trace, SectorState *state, RequestKind kind, Counts *counts)
{
    if (!state->l2_time || trace->l2_time - state->l2_time > trace->l2_sectors) {
        trace->l2_time++;
        state->is_dirty = false;
        counts->memory_reads += kind != REQUEST_WRITE;
    }
    state->l2_time = trace->l2_time;
    counts->memory_writes += kind != REQUEST_READ && !state->is_dirty;
    state->is_dirty |= kind != REQUEST_READ;
}

static void count_atomic(Trace *trace, SectorState *slice, unsigned serialized_count,
                         Counts *counts)
{
    counts->atomic_sectors += serialized_count;
    slice->atomics = (slice->launch == trace->launches ? slice->atomics : 0) + serialized_count;
    slice->launch = trace->launches;
    trace->hottest_slice = fmax(trace->hottest_slice, slice->atomics);
}

// The L1 cache has the same banks as local memory. It replays a request with conflicts for each
// half of the warp, so the halves do not share a word.
static unsigned count_l1_passes(const Gpu *gpu, const WarpRequest *request)
{
    const BankUse use = request_count_bank_passes(gpu, request, REQUEST_READ);
    if (use.passes == use.ideal || use.passes == request->count || gpu_has_first_model(gpu))
        return use.passes;
    WarpRequest halves[2];
    halves[0].count = halves[1].count = 0;
    halves[0].width = halves[1].width = request->width;
    for (unsigned i = 0; i < request->count; i++) {
        WarpRequest *half = &halves[request->lanes[i] >= gpu->size.warp / 2];
        half->lanes[half->count] = request->lanes[i];
        half->addresses[half->count++] = request->addresses[i];
    }
    return request_count_bank_passes(gpu, &halves[0], REQUEST_READ).passes +
           request_count_bank_passes(gpu, &halves[1], REQUEST_READ).passes;
}

// Returns the highest probability of an L1 miss.
static double visit_sectors(Trace *trace, const Probe *probe, const WarpRequest *request,
                            const SectorUse *uses, unsigned count, Counts *counts)
{
    const Gpu *gpu = trace->gpu;
    const uint64_t sectors_per_slice = gpu->size.slice_bytes / gpu->size.sector_bytes;
    double max_miss = probe->kind == REQUEST_ATOMIC;
    double line_miss = 0;
    unsigned lines = 0;
    for (unsigned i = 0; i < count; i++) {
        if (i == 0 || (uses[i].address ^ uses[i - 1].address) >= gpu->size.line_bytes) {
            lines++;
            trace->l1_time++;
            line_miss = 0;
        }
        uint64_t sector;
        Traffic *traffic = find_traffic(trace, uses[i].address, &sector);
        if (!traffic)
            continue;
        SectorState *state = &traffic->sectors[sector];
        access_l2(trace, state, probe->kind, counts);
        Miss miss = age_sector(trace, state);
        if (probe->is_volatile && !gpu_has_first_model(gpu))
            miss.l1 = 1;
        if (probe->kind == REQUEST_READ) {
            counts->l2_reads += miss.l1;
            counts->l2_read_lines += MAX(miss.l1 - line_miss, 0);
            counts->stray_reads += miss.l1 * miss.l2;
            trace->reads.missed_lines += MAX(miss.l1 - line_miss, 0);
            line_miss = MAX(line_miss, miss.l1);
            max_miss = MAX(max_miss, miss.l1);
            traffic->read_as[SPACE_GLOBAL] = true;
        } else if (probe->kind == REQUEST_WRITE) {
            counts->l2_writes++;
            counts->stray_writes += miss.l2;
        } else if (probe->takes_lock) {
            // The holders run one after another, so each counts as the atomics that take as long.
            const double weight = LOCK_ROUND_TRIPS * gpu->latency.l2 * gpu->rate.hot_atomics;
            count_atomic(trace, state, (unsigned)(weight * uses[i].max_on_one_address), counts);
        } else {
            const unsigned serialized_count = uses[i].max_on_one_address;
            const bool is_merged = serialized_count == request->count &&
                                   (probe->can_merge || gpu_has_first_model(gpu));
            count_atomic(trace, state - sector % sectors_per_slice,
                         is_merged ? 1 : serialized_count, counts);
            if (probe->is_update && !gpu_has_first_model(gpu))
                counts->update_sectors += serialized_count;
        }
    }
    counts->l2_write_lines += probe->kind == REQUEST_WRITE ? lines : 0;
    const double passes =
        fmax(count_l1_passes(gpu, request), (double)lines / gpu->size.lines_a_pass);
    counts->global_passes += passes;
    trace->warp.seconds += passes * gpu->size.multiprocessors / gpu->rate.passes;
    return max_miss;
}

static void record_addresses(LineProfile *line, const WarpRequest *request, uint64_t start)
{
    line->lanes = request->count;
    line->width = request->width;
    for (unsigned i = 0; i < request->count; i++)
        line->offsets[i] = (uint32_t)(request->addresses[i] - start);
}

static double process_global_request(Trace *trace, const Probe *probe, const WarpRequest *request)
{
    const Gpu *gpu = trace->gpu;
    LineProfile *line = &trace->lines[probe->line];
    SectorUse uses[GPU_MAX_WARP];
    const unsigned count = request_find_sectors(gpu, request, uses);
    if (probe->kind == REQUEST_ATOMIC) {
        line->counts.global_atomics += request->count;
        line->counts.atomic_collisions += request->count - request_count_addresses(request);
    } else {
        unsigned used = 0;
        for (unsigned i = 0; i < count; i++)
            used += uses[i].bytes;
        const double ideal = (double)divide_up(used, gpu->size.sector_bytes);
        const unsigned bytes = request->count * request->width;
        line->counts.global_requests++;
        line->counts.indirect_requests += probe->follows_load;
        line->counts.global_bytes += bytes;
        line->counts.sectors += count;
        line->counts.ideal_sectors += ideal;
        const uint64_t bin = divide_up(count * sizeof(uint32_t) * gpu->size.warp, bytes);
        trace->launch->spread[MIN(bin, gpu->size.warp)] += count;
        if (line->lanes == 0 || count - ideal > line->excess_sectors) {
            line->excess_sectors = count - ideal;
            record_addresses(line, request,
                             uses[0].address & ~(uint64_t)(gpu->size.line_bytes - 1));
        }
    }
    return visit_sectors(trace, probe, request, uses, count, &line->counts);
}

static void process_local_request(Trace *trace, const Probe *probe, const WarpRequest *request)
{
    const Gpu *gpu = trace->gpu;
    Counts *counts = &trace->lines[probe->line].counts;
    // The hardware counts increments of one word in a single pass.
    const BankUse use =
        request_count_bank_passes(gpu, request, probe->is_increment ? REQUEST_WRITE : probe->kind);
    const bool is_atomic = probe->kind == REQUEST_ATOMIC;
    if (is_atomic) {
        counts->local_atomics += request->count;
        counts->atomic_collisions += request->count - request_count_addresses(request);
        counts->local_atomic_passes += use.passes;
    } else {
        counts->local_requests++;
        counts->local_passes += use.passes;
        counts->bank_conflicts += use.passes - use.ideal;
    }
    // The first pass overlaps the issue of the instruction.
    trace->warp.seconds += (use.passes - !gpu_has_first_model(gpu)) * gpu->size.multiprocessors /
                           (is_atomic ? gpu->rate.local_atomic_passes : gpu->rate.passes);
}

// Private memory interleaves the words of a warp's lanes, so each word is a cache line, and
// neighbouring lanes that access the same word share a sector.
static unsigned count_private_sectors(const Gpu *gpu, const WarpRequest *request)
{
    const unsigned lanes_per_sector = gpu->size.sector_bytes / gpu->size.bank_bytes;
    unsigned count = 0;
    for (unsigned i = 0; i < request->count; i++) {
        bool is_shared = false;
        for (unsigned j = i;
             !is_shared && j > 0 && (request->lanes[j - 1] ^ request->lanes[i]) < lanes_per_sector;
             j--)
            is_shared = request->addresses[j - 1] == request->addresses[i];
        count += !is_shared;
    }
    return count;
}

static void record_private_words(Trace *trace, uint64_t address, unsigned word_count)
{
    const uint64_t first = trace_hash_word(address);
    for (uint64_t word = first; word < first + word_count; word++) {
        trace->private_word_count += !trace->private_words[word % PRIVATE_WORD_SLOTS];
        trace->private_words[word % PRIVATE_WORD_SLOTS] = true;
    }
}

// The resident warps' private words compete for the caches, and writes go through to the L2 cache.
// Returns the probability of an L1 miss.
static double process_private_request(Trace *trace, const Probe *probe, const WarpRequest *request)
{
    const Gpu *gpu = trace->gpu;
    Counts *counts = &trace->lines[probe->line].counts;
    const unsigned word_count = MAX(request->width / gpu->size.bank_bytes, 1);
    const unsigned lines = request_count_addresses(request) * word_count;
    counts->private_passes += lines;
    if (gpu_has_first_model(gpu))
        return 0;
    record_private_words(trace, request->addresses[0], word_count);
    const double l1_miss = get_eviction_probability(trace->private_word_count, trace->l1_lines);
    const double l2_miss = get_eviction_probability(trace->private_word_count, trace->l2_lines);
    if (probe->kind == REQUEST_READ && l1_miss == 0)
        return 0;
    const unsigned sectors = count_private_sectors(gpu, request) * word_count;
    if (probe->kind == REQUEST_READ) {
        counts->l2_reads += l1_miss * sectors;
        counts->l2_read_lines += l1_miss * lines;
        counts->stray_reads += l2_miss * lines;
    } else {
        counts->private_write_sectors += sectors;
        counts->l2_write_lines += lines;
        counts->stray_writes += l2_miss * lines;
    }
    return l1_miss;
}

// Constant memory takes one pass for each address.
static void process_constant_request(Trace *trace, const Probe *probe, const WarpRequest *request)
{
    Counts *counts = &trace->lines[probe->line].counts;
    counts->constant_requests++;
    counts->constant_passes += request_count_addresses(request);
    uint64_t sector;
    Traffic *traffic = find_traffic(trace, request->addresses[0], &sector);
    if (traffic)
        traffic->read_as[SPACE_CONSTANT] = true;
}

// A generic access counts in the space of its first lane.
static Space resolve_space(const Trace *trace, const WarpRequest *request)
{
    uint64_t offset;
    const Region *region = address_map_find(trace->address_map, request->addresses[0], &offset);
    return region ? region->space : SPACE_GLOBAL;
}

static unsigned get_access_size(const Trace *trace, const Probe *probe, uint64_t address)
{
    if (!probe->is_image)
        return probe->size;
    uint64_t offset;
    const Region *region = address_map_find(trace->address_map, address, &offset);
    return region ? (unsigned)MIN(region->element_size, probe->alignment) : 1;
}

void traffic_process_request(Trace *trace, const Probe *probe, WarpRequest *request)
{
    Probe resolved;
    if (probe->space == SPACE_GENERIC) {
        resolved = *probe;
        resolved.space = resolve_space(trace, request);
        probe = &resolved;
    }
    const unsigned size = get_access_size(trace, probe, request->addresses[0]);
    const unsigned width_bits = size | probe->alignment | trace->gpu->size.widest_access;
    request->width = width_bits & -width_bits;
    trace->lines[probe->line].counts.swaps += probe->is_swap ? request->count : 0;
    double miss = 0;
    for (unsigned done = 0; done < size; done += request->width) {
        for (unsigned i = 0; done > 0 && i < request->count; i++)
            request->addresses[i] += request->width;
        observer_add_request(trace, probe, request);
        if (probe->space == SPACE_GLOBAL)
            miss = fmax(miss, process_global_request(trace, probe, request));
        else if (probe->space == SPACE_LOCAL)
            process_local_request(trace, probe, request);
        else if (probe->space == SPACE_PRIVATE)
            miss = fmax(miss, process_private_request(trace, probe, request));
        else
            process_constant_request(trace, probe, request);
    }
    if ((probe->is_update || trace->code->has_polls) && !gpu_has_first_model(trace->gpu))
        contention_add_request(trace, probe, request);
    waits_add_request(trace, probe, miss);
}
