#include "sanitizer/trace/observer.h"
#include "model/access_pattern.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "profile/requests.h"
#include "sanitizer/runtime/address_map.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/trace/trace_state.h"
#include "util/arithmetic.h"

#include <math.h>

// An access with this many observed requests is only counted in the groups that follow.
#define OBSERVED_REQUESTS 256
#define REGULAR_FRACTION 0.75 // of the distances between lanes, for a request to have a stride

// The first active lane of a warp's request.
typedef struct {
    uint64_t warp_serial;
    unsigned item; // the linear local id
    uint64_t address;
} RequestStart;

// What is known about one Probe.
typedef struct {
    AccessPattern pattern; // of the observed requests
    unsigned line;
    double request_count; // observed or not
    double group;         // the latest in which it was observed, counting from 1
    double max_excess;
    RequestStart previous;
    RequestStart first;  // in `group`
    int64_t strides[2];  // in bytes, between neighbours in dimensions 0 and 1
    bool has_strides[2]; // whether each is known
} ProbeState;

typedef struct {
    double lanes[LANE_PATTERN_COUNT]; // summed over a TraceBlock's runs
} IdleLanes;

struct Observer {
    GPtrArray *probes;            // of ProbeState, in order of first use
    GHashTable *probes_by_id;     // see get_probe_state()
    GHashTable *previous;         // Region -> RequestStart for each RequestKind
    GHashTable *atomic_addresses; // of `atomic_group`
    double atomic_group;
    IdleLanes *idle;      // by index of the TraceBlock
    unsigned warp_index;  // in its group
    uint64_t warp_serial; // changes with the warp and at each barrier
};

Observer *observer_new(const Trace *trace)
{
    Observer *observer = g_new(Observer, 1);
    *observer = (Observer){
        .probes = g_ptr_array_new_with_free_func(g_free),
        .probes_by_id = g_hash_table_new(NULL, NULL),
        .previous = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .atomic_addresses = g_hash_table_new(NULL, NULL),
        .idle = g_new0(IdleLanes, trace->code->trace_blocks->len),
        .warp_serial = 1,
    };
    return observer;
}

void observer_free(Observer *observer)
{
    if (!observer)
        return;
    g_ptr_array_unref(observer->probes);
    g_hash_table_unref(observer->probes_by_id);
    g_hash_table_unref(observer->previous);
    g_hash_table_unref(observer->atomic_addresses);
    g_free(observer->idle);
    g_free(observer);
}

void observer_end_warp(Observer *observer, bool is_last)
{
    observer->warp_index = is_last ? 0 : observer->warp_index + 1;
    observer->warp_serial++;
}

static LanePattern classify_lanes(const WarpRequest *active, unsigned lane_count)
{
    const uint8_t *lanes = active->lanes;
    const unsigned last = active->count - 1;
    if (last == 0)
        return lanes[0] == 0 ? LANES_FIRST_ONLY : LANES_IRREGULAR;
    if (lanes[0] + last == lanes[last])
        return lanes[0] == 0 || lanes[last] + 1U == lane_count ? LANES_CONTIGUOUS : LANES_IRREGULAR;
    const unsigned period = (unsigned)(lanes[1] - lanes[0]);
    for (unsigned i = 2; i <= last; i++) {
        if (lanes[i] != lanes[i - 1] + period)
            return LANES_IRREGULAR;
    }
    return lanes[0] < period && lanes[last] + period >= lane_count ? LANES_PERIODIC
                                                                   : LANES_IRREGULAR;
}

void observer_add_block(const Trace *trace, const TraceBlock *trace_block,
                        const WarpRequest *active, unsigned lane_count)
{
    if (active->count < lane_count)
        trace->observer->idle[trace_block->index].lanes[classify_lanes(active, lane_count)] +=
            lane_count - active->count;
}

static unsigned get_item(const Trace *trace, const WarpRequest *request, unsigned index)
{
    return trace->observer->warp_index * trace->gpu->size.warp + request->lanes[index];
}

// Sets `*stride` to the distance in bytes between most neighbours in a row of the group, and
// returns whether there is one. Distances of up to one access all count as `request->width`.
static bool find_stride(const Trace *trace, const WarpRequest *request, int64_t *stride)
{
    const unsigned row_length = (unsigned)trace->launch->group_width;
    int64_t distances[GPU_MAX_WARP];
    unsigned count = 0;
    for (unsigned i = 1; i < request->count; i++) {
        if (row_length > 1 && get_item(trace, request, i) / row_length !=
                                  get_item(trace, request, i - 1) / row_length)
            continue;
        const int64_t distance =
            llabs((int64_t)(request->addresses[i] - request->addresses[i - 1]));
        distances[count++] =
            MAX(distance / (request->lanes[i] - request->lanes[i - 1]), request->width);
    }
    *stride = request->width;
    for (unsigned i = 0, votes = 0; i < count; i++) { // Boyer-Moore majority vote
        *stride = votes == 0 ? distances[i] : *stride;
        votes = distances[i] == *stride ? votes + 1 : votes - 1;
    }
    unsigned matches = 0;
    for (unsigned i = 0; i < count; i++)
        matches += distances[i] == *stride;
    return matches >= REGULAR_FRACTION * count;
}

// Compares each warp's first request with the group's first.
static void measure_strides(const Trace *trace, ProbeState *state, const WarpRequest *request)
{
    const unsigned row_length = (unsigned)trace->launch->group_width;
    for (unsigned i = 0; i < request->count; i++) {
        const unsigned item = get_item(trace, request, i);
        const int64_t distance = (int64_t)(request->addresses[i] - state->first.address);
        if (item == state->first.item + row_length) {
            state->strides[1] = llabs(distance);
            state->has_strides[1] = true;
        } else if (item == state->first.item + 1) {
            state->strides[0] = llabs(distance);
            state->has_strides[0] = true;
        }
    }
}

static bool is_same_start(RequestStart left, RequestStart right)
{
    return left.warp_serial == right.warp_serial && left.item == right.item &&
           left.address == right.address;
}

// Counts the requests that repeat or continue the warp's previous one.
static void compare_with_previous(const Trace *trace, ProbeState *state, const Region *region,
                                  RequestKind kind, RequestStart start)
{
    RequestStart *previous = g_hash_table_lookup(trace->observer->previous, region);
    if (!previous) {
        previous = g_new0(RequestStart, REQUEST_ATOMIC + 1);
        g_hash_table_insert(trace->observer->previous, (void *)region, previous);
    }
    previous += kind;
    const double distance = fabs((double)(int64_t)(start.address - previous->address));
    state->pattern.continuations +=
        previous->warp_serial == start.warp_serial && previous->item == start.item &&
        distance > 0 && distance <= fmax(state->pattern.width, (double)region->element_size);
    // The iterations of an unrolled loop are different probes.
    state->pattern.repeats +=
        is_same_start(state->previous, start) || is_same_start(*previous, start);
    *previous = state->previous = start;
}

static unsigned count_new_atomic_addresses(const Trace *trace, const WarpRequest *request)
{
    Observer *observer = trace->observer;
    if (observer->atomic_group != trace->groups_run)
        g_hash_table_remove_all(observer->atomic_addresses);
    observer->atomic_group = trace->groups_run;
    unsigned count = 0;
    for (unsigned i = 0; i < request->count; i++)
        count += (unsigned)g_hash_table_add(observer->atomic_addresses,
                                            GSIZE_TO_POINTER(request->addresses[i]));
    return count;
}

// `base` is the address of the first byte of `region`.
static BankUse observe_global(const Trace *trace, AccessPattern *pattern, const Region *region,
                              uint64_t base, const WarpRequest *request)
{
    const unsigned sector_bytes = trace->gpu->size.sector_bytes;
    SectorUse uses[GPU_MAX_WARP];
    const unsigned count = request_find_sectors(trace->gpu, request, uses);
    unsigned used_bytes = 0;
    for (unsigned i = 0; i < count; i++) {
        const uint64_t offset = uses[i].address - base;
        used_bytes += uses[i].bytes;
        if (pattern->role != ACCESS_ROLE_ATOMIC && offset < region->size &&
            (!region->traffic ||
             region->traffic->sectors[offset / sector_bytes].l1_time < trace->group_start_time))
            pattern->distinct_bytes += sector_bytes;
    }
    return (BankUse){count, (unsigned)divide_up(used_bytes, sector_bytes)};
}

// An array with one dimension is padded after each row of banks.
static BankUse observe_local(const Trace *trace, AccessPattern *pattern, const Probe *probe,
                             uint64_t base, const WarpRequest *request)
{
    const Gpu *gpu = trace->gpu;
    const RequestKind kind = probe->is_increment ? REQUEST_WRITE : probe->kind;
    const uint64_t row_bytes = pattern->row_bytes > 0
                                   ? (uint64_t)pattern->row_bytes
                                   : (uint64_t)gpu->size.banks * gpu->size.bank_bytes;
    WarpRequest padded = *request;
    for (unsigned i = 0; i < request->count; i++)
        padded.addresses[i] +=
            (request->addresses[i] - base) / row_bytes * MAX(request->width, gpu->size.bank_bytes);
    pattern->padded_cost += request_count_bank_passes(gpu, &padded, kind).passes;
    return request_count_bank_passes(gpu, request, kind);
}

// Whether each sector serves one address, as when the rows of a group each share one, or whether
// idle lanes leave gaps. No change of the indices would save such a request's sectors.
static bool is_broadcast_or_sparse(const WarpRequest *request, unsigned sector_count)
{
    for (unsigned i = 1; i < request->count; i++) {
        if (request->lanes[i] != request->lanes[i - 1] + 1)
            return true;
    }
    return request_count_addresses(request) <= sector_count;
}

static void add_cost(const Trace *trace, ProbeState *state, const WarpRequest *request,
                     BankUse cost)
{
    AccessPattern *pattern = &state->pattern;
    pattern->cost += cost.passes;
    pattern->ideal_cost += cost.ideal;
    const double excess = (double)cost.passes - cost.ideal;
    int64_t stride;
    if (excess <= 0)
        return;
    if (!find_stride(trace, request, &stride)) {
        pattern->irregular_excess += excess;
    } else if (stride > request->width) {
        pattern->strided_excess += excess;
        pattern->stride = excess > state->max_excess ? (double)stride : pattern->stride;
        state->max_excess = fmax(state->max_excess, excess);
    } else if (pattern->space == SPACE_LOCAL || !is_broadcast_or_sparse(request, cost.passes)) {
        pattern->contiguous_excess += excess;
    }
}

static void describe_access(ProbeState *state, const Probe *probe, const Region *region,
                            unsigned width)
{
    static const AccessRole roles[] = {[REQUEST_READ] = ACCESS_ROLE_READ,
                                       [REQUEST_WRITE] = ACCESS_ROLE_WRITE,
                                       [REQUEST_ATOMIC] = ACCESS_ROLE_ATOMIC};
    state->line = probe->line;
    state->pattern = (AccessPattern){
        .array = g_intern_string(region->name ? region->name : ""),
        .space = probe->space,
        .role = roles[probe->kind],
        .is_indirect = probe->follows_load,
        .width = width,
        .element_bytes = (double)region->element_size,
        .row_bytes = region->rank > 1
                         ? (double)(region->extents[region->rank - 1] * region->element_size)
                         : 0,
        .array_bytes = (double)region->size,
    };
}

// `probe` may be a temporary copy, so its instruction and operand identify it. An async copy has no
// instruction.
static ProbeState *get_probe_state(Observer *observer, const Probe *probe)
{
    void *id = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(probe->instruction) + probe->operand);
    ProbeState *state = g_hash_table_lookup(observer->probes_by_id, id);
    if (!state) {
        state = g_new0(ProbeState, 1);
        g_ptr_array_add(observer->probes, state);
        g_hash_table_insert(observer->probes_by_id, id, state);
    }
    return state;
}

void observer_add_request(const Trace *trace, const Probe *probe, const WarpRequest *request)
{
    if (!probe->instruction || (probe->space != SPACE_GLOBAL && probe->space != SPACE_LOCAL))
        return;
    ProbeState *state = get_probe_state(trace->observer, probe);
    AccessPattern *pattern = &state->pattern;
    const bool starts_group = state->group != trace->groups_run + 1;
    state->request_count++;
    if (starts_group && pattern->requests >= OBSERVED_REQUESTS)
        return;
    uint64_t offset;
    const Region *region = address_map_find(trace->address_map, request->addresses[0], &offset);
    if (!region || offset >= region->size)
        return;
    if (!pattern->array)
        describe_access(state, probe, region, request->width);
    const RequestStart start = {trace->observer->warp_serial, get_item(trace, request, 0),
                                request->addresses[0]};
    if (starts_group) {
        state->group = trace->groups_run + 1;
        state->first = start;
    }
    if (state->previous.warp_serial != start.warp_serial && !state->has_strides[1])
        measure_strides(trace, state, request);
    compare_with_previous(trace, state, region, probe->kind, start);
    pattern->requests++;
    pattern->broadcasts += request->count > 1 && request_count_addresses(request) == 1;
    pattern->bytes += request->count * request->width;
    if (probe->kind == REQUEST_ATOMIC)
        pattern->distinct_bytes += count_new_atomic_addresses(trace, request) * request->width;
    const uint64_t base = request->addresses[0] - offset;
    add_cost(trace, state, request,
             probe->space == SPACE_GLOBAL ? observe_global(trace, pattern, region, base, request)
                                          : observe_local(trace, pattern, probe, base, request));
}

// Returns the sectors of the observed requests if the two strides were exchanged.
static double compute_swapped_cost(const Trace *trace, const ProbeState *state)
{
    const AccessPattern *pattern = &state->pattern;
    if (pattern->space != SPACE_GLOBAL || pattern->is_indirect || !state->has_strides[0] ||
        !state->has_strides[1])
        return pattern->cost;
    const unsigned row_length = (unsigned)trace->launch->group_width;
    WarpRequest swapped = {.count = trace->gpu->size.warp, .width = (unsigned)pattern->width};
    for (unsigned lane = 0; lane < swapped.count; lane++)
        swapped.addresses[lane] = lane % row_length * (uint64_t)state->strides[1] +
                                  lane / row_length * (uint64_t)state->strides[0];
    SectorUse uses[GPU_MAX_WARP];
    return pattern->requests * request_find_sectors(trace->gpu, &swapped, uses);
}

// Returns NULL if `line` has no room for another access.
static AccessPattern *find_or_add_access(LinePattern *line, const AccessPattern *pattern)
{
    for (unsigned i = 0; i < line->access_count; i++) {
        AccessPattern *access = &line->accesses[i];
        if (access->array == pattern->array && access->space == pattern->space &&
            access->role == pattern->role)
            return access;
    }
    if (line->access_count == MAX_LINE_ACCESSES)
        return NULL;
    AccessPattern *access = &line->accesses[line->access_count++];
    *access = *pattern;
#define CLEAR_TOTAL(name) access->name = 0;
    ACCESS_TOTALS(CLEAR_TOTAL)
    return access;
}

static void add_probe_to_line(const Trace *trace, ProbeState *state)
{
    AccessPattern *pattern = &state->pattern;
    AccessPattern *access =
        pattern->array ? find_or_add_access(&trace->lines[state->line].pattern, pattern) : NULL;
    if (!access)
        return;
    pattern->swapped_cost = compute_swapped_cost(trace, state);
    const double factor = state->request_count / pattern->requests;
    if (factor * pattern->strided_excess > access->strided_excess)
        access->stride = pattern->stride;
    access->is_indirect |= pattern->is_indirect;
    access_pattern_add(access, pattern, factor);
}

void observer_end_launch(const Trace *trace)
{
    const Observer *observer = trace->observer;
    for (guint i = 0; i < observer->probes->len; i++)
        add_probe_to_line(trace, observer->probes->pdata[i]);
    for (guint i = 0; i < trace->code->trace_blocks->len; i++) {
        const TraceBlock *trace_block = trace->code->trace_blocks->pdata[i];
        for (guint j = 0; j < trace_block->costs->len; j++) {
            const Cost *cost = &g_array_index(trace_block->costs, Cost, j);
            LineProfile *line = &trace->lines[cost->line];
            const double lane_count = line->counts.operations * trace->gpu->size.warp;
            for (LanePattern pattern = 0; lane_count > 0 && pattern < LANE_PATTERN_COUNT; pattern++)
                line->pattern.idle_fractions[pattern] +=
                    cost->counts.operations * observer->idle[i].lanes[pattern] / lane_count;
        }
    }
}
