#include "sanitizer/runtime/collectives.h"
#include "sanitizer/runtime/divergence.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/scoped_order.h"

#define SEGMENT_MASK_SHIFT 8 // in `CollectiveCall.clamp`

typedef struct {
    ThreadState *thread;
    size_t first;
    const WorkItem *items;
    Lane *lanes;
    LaneMask by_state[ITEM_STATE_COUNT];
} Warp;

void collective_set_operands(const ThreadState *thread, uint64_t value, uint64_t uninitialized,
                             uint64_t mask, uint64_t source, uint64_t clamp)
{
    CollectiveCall *call = &thread_get_lane(thread)->call;
    call->value = value;
    call->uninitialized = uninitialized;
    call->mask = (LaneMask)mask;
    call->source = (uint32_t)source;
    call->clamp = (uint32_t)clamp;
    call->position_length = 0;
}

void collective_append_position(const ThreadState *thread, uint64_t element)
{
    CollectiveCall *call = &thread_get_lane(thread)->call;
    g_assert(call->position_length < MAX_POSITION_LENGTH);
    call->position[call->position_length++] = element;
}

CollectiveResult collective_get_result(const ThreadState *thread)
{
    const CollectiveCall *call = &thread_get_lane(thread)->call;
    return (CollectiveResult){call->value, call->uninitialized};
}

static Site *get_site(const Warp *warp, unsigned lane)
{
    return thread_get_site(warp->thread, warp->items[lane].waits_at);
}

// As PTX defines shfl.sync. A lane whose source is outside its segment reads its own value.
static unsigned find_source_lane(Collective collective, unsigned lane, const CollectiveCall *call)
{
    const unsigned operand = call->source % WARP_SIZE;
    const unsigned segment_mask = (call->clamp >> SEGMENT_MASK_SHIFT) % WARP_SIZE;
    const unsigned limit = (lane & segment_mask) | (call->clamp % WARP_SIZE & ~segment_mask);
    if (collective == COLLECTIVE_SHUFFLE_UP)
        return lane >= limit + operand ? lane - operand : lane;
    const unsigned source = collective == COLLECTIVE_SHUFFLE_DOWN ? lane + operand
                            : collective == COLLECTIVE_SHUFFLE_XOR
                                ? lane ^ operand
                                : (lane & segment_mask) | (operand & ~segment_mask);
    return source <= limit ? source : lane;
}

static CollectiveResult compute_shuffle(const Warp *warp, Collective collective, unsigned lane,
                                        LaneMask participants)
{
    const unsigned source = find_source_lane(collective, lane, &warp->lanes[lane].call);
    if (participants >> source & 1)
        return (CollectiveResult){warp->lanes[source].call.value,
                                  warp->lanes[source].call.uninitialized};
    Site *site = get_site(warp, lane);
    if (run_has_detectors(warp->thread->run) && !site->uninitialized_element) {
        thread_require_serial_order(warp->thread);
        site->uninitialized_element = g_strdup_printf("lane %u reads lane %u", lane, source);
    }
    return (CollectiveResult){0, UINT64_MAX};
}

static CollectiveResult compute_match(const Warp *warp, unsigned lane, LaneMask participants)
{
    const CollectiveCall *own = &warp->lanes[lane].call;
    CollectiveResult result = {};
    EACH_LANE(other, participants)
    {
        const CollectiveCall *call = &warp->lanes[other].call;
        result.bits |= (uint64_t)(call->value == own->value) << other;
        result.uninitialized |=
            (uint64_t)(other != lane && (call->uninitialized || own->uninitialized)) << other;
    }
    return result;
}

static uint32_t combine_values(Collective collective, uint32_t left, uint32_t right)
{
    switch (collective) {
    case COLLECTIVE_MIN:
        return (uint32_t)MIN((int32_t)left, (int32_t)right);
    case COLLECTIVE_MAX:
        return (uint32_t)MAX((int32_t)left, (int32_t)right);
    case COLLECTIVE_UNSIGNED_MIN:
        return MIN(left, right);
    case COLLECTIVE_UNSIGNED_MAX:
        return MAX(left, right);
    case COLLECTIVE_AND:
        return left & right;
    case COLLECTIVE_OR:
        return left | right;
    case COLLECTIVE_XOR:
        return left ^ right;
    default:
        return left + right;
    }
}

// For the calls that give each participant the same result.
static CollectiveResult compute_common_result(const Warp *warp, Collective collective,
                                              LaneMask participants)
{
    CollectiveResult result = {};
    const unsigned lowest = (unsigned)__builtin_ctz(participants);
    EACH_LANE(lane, participants)
    {
        const CollectiveCall *call = &warp->lanes[lane].call;
        if (collective == COLLECTIVE_BALLOT) {
            result.bits |= call->value << lane;
            result.uninitialized |= call->uninitialized << lane;
            continue;
        }
        result.bits = lane == lowest ? call->value
                                     : combine_values(collective, (uint32_t)result.bits,
                                                      (uint32_t)call->value);
        result.uninitialized |= call->uninitialized ? UINT64_MAX : 0;
    }
    return result;
}

static void complete_call(const Warp *warp, LaneMask participants)
{
    const unsigned lowest = (unsigned)__builtin_ctz(participants);
    const Collective collective = get_site(warp, lowest)->collective;
    if (collective == COLLECTIVE_WARP_BARRIER) {
        if (run_has_detectors(warp->thread->run))
            scoped_order_add_warp_barrier(warp->thread, warp->first, warp->lanes[lowest].call.mask);
        return;
    }
    const CollectiveResult common =
        collective == COLLECTIVE_ACTIVE_MASK ? (CollectiveResult){participants}
        : collective >= COLLECTIVE_BALLOT    ? compute_common_result(warp, collective, participants)
                                             : (CollectiveResult){};
    CollectiveResult results[WARP_SIZE];
    EACH_LANE(lane, participants)
    results[lane] = collective_is_shuffle(collective)
                        ? compute_shuffle(warp, collective, lane, participants)
                    : collective == COLLECTIVE_MATCH ? compute_match(warp, lane, participants)
                                                     : common;
    EACH_LANE(lane, participants)
    {
        warp->lanes[lane].call.value = results[lane].bits;
        warp->lanes[lane].call.uninitialized = results[lane].uninitialized;
    }
}

// The lanes of `candidates` that wait at the same function as `lane`, with the same mask. Since
// compute capability 7.0 they need not be at the same call.
static LaneMask find_peers(const Warp *warp, unsigned lane, LaneMask candidates)
{
    const Collective collective = get_site(warp, lane)->collective;
    LaneMask peers = 0;
    EACH_LANE(other, candidates)
    {
        if (warp->lanes[other].call.mask == warp->lanes[lane].call.mask &&
            get_site(warp, other)->collective == collective)
            peers |= 1U << other;
    }
    return peers;
}

static int compare_positions(const CollectiveCall *left, const CollectiveCall *right)
{
    for (unsigned i = 0; i < MIN(left->position_length, right->position_length); i++) {
        if (left->position[i] != right->position[i])
            return left->position[i] < right->position[i] ? -1 : 1;
    }
    return 0;
}

// The lanes that are earliest in the program run first, so that a warp reconverges when it can.
static LaneMask find_earliest_lanes(const Warp *warp, LaneMask candidates)
{
    LaneMask earliest = 0;
    EACH_LANE(lane, candidates)
    {
        const int order = earliest ? compare_positions(&warp->lanes[lane].call,
                                                       &warp->lanes[__builtin_ctz(earliest)].call)
                                   : 0;
        if (order <= 0)
            earliest = (order < 0 ? 0 : earliest) | 1U << lane;
    }
    return earliest;
}

// A run that has no detectors, or tolerates the error, continues with the lanes that have arrived.
static void reject_call(const Warp *warp, unsigned lane, unsigned missing_lane)
{
    if (!run_has_detectors(warp->thread->run))
        return;
    divergence_report_warp_call(warp->thread, warp->first + lane, warp->first + missing_lane);
    if (!run_tolerates(warp->thread->run, FINDING_BARRIER_DIVERGENCE))
        longjmp(warp->thread->stop, 1);
}

static LaneMask get_missing_lanes(const Warp *warp, LaneMask peers)
{
    return warp->lanes[__builtin_ctz(peers)].call.mask & ~warp->by_state[ITEM_FINISHED] & ~peers;
}

LaneMask collective_complete_warp_calls(ThreadState *thread, size_t first)
{
    Warp warp = {thread, first, thread->items + first, thread->block->lanes + first};
    const LaneMask existing = warp_get_existing_lanes(thread->launch->item_count, first);
    warp.by_state[ITEM_FINISHED] = ~existing;
    EACH_LANE(lane, existing)
    warp.by_state[warp.items[lane].state] |= 1U << lane;
    LaneMask completed = 0;
    LaneMask converging = 0; // at __activemask()
    LaneMask incomplete = 0; // the participants of one call
    for (LaneMask rest = warp.by_state[ITEM_WAITING_FOR_WARP]; rest;) {
        const unsigned lane = (unsigned)__builtin_ctz(rest);
        const LaneMask peers = find_peers(&warp, lane, rest);
        rest &= ~peers;
        if (get_site(&warp, lane)->collective == COLLECTIVE_ACTIVE_MASK) {
            converging |= peers;
            continue;
        }
        EACH_LANE(unnamed, peers & ~warp.lanes[lane].call.mask)
        reject_call(&warp, unnamed, unnamed);
        if (get_missing_lanes(&warp, peers)) {
            incomplete = incomplete ? incomplete : peers;
            continue;
        }
        complete_call(&warp, peers);
        completed |= peers;
    }
    if (completed || warp.by_state[ITEM_READY])
        return completed;
    if (converging) {
        completed = find_earliest_lanes(&warp, converging);
    } else if (incomplete && !warp.by_state[ITEM_SPINNING]) {
        reject_call(&warp, (unsigned)__builtin_ctz(incomplete),
                    (unsigned)__builtin_ctz(get_missing_lanes(&warp, incomplete)));
        completed = incomplete;
    }
    if (completed)
        complete_call(&warp, completed);
    return completed;
}

void collective_complete_barrier(const ThreadState *thread, const Site *barrier)
{
    if (barrier->collective < COLLECTIVE_BLOCK_COUNT)
        return;
    size_t counts[2] = {}; // of initialized predicates, by value
    size_t uninitialized_count = 0;
    for (size_t i = 0; i < thread->launch->item_count; i++) {
        const CollectiveCall *call = &thread->block->lanes[i].call;
        if (thread->items[i].state == ITEM_WAITING)
            ++*(call->uninitialized ? &uninitialized_count : &counts[call->value != 0]);
    }
    const bool is_conjunction = barrier->collective == COLLECTIVE_BLOCK_AND;
    const bool is_count = barrier->collective == COLLECTIVE_BLOCK_COUNT;
    const uint64_t value = is_count ? counts[1] : is_conjunction ? counts[0] == 0 : counts[1] > 0;
    const bool is_decided = uninitialized_count == 0 || (!is_count && counts[!is_conjunction] > 0);
    for (size_t i = 0; i < thread->launch->item_count; i++) {
        thread->block->lanes[i].call.value = value;
        thread->block->lanes[i].call.uninitialized = is_decided ? 0 : UINT64_MAX;
    }
}
