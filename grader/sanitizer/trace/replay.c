#include "sanitizer/trace/replay.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "profile/requests.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/trace/observer.h"
#include "sanitizer/trace/trace_state.h"
#include "sanitizer/trace/traffic.h"
#include "sanitizer/trace/waits.h"

typedef struct {
    const uint64_t *next[GPU_MAX_WARP];
    unsigned lanes;
} Warp;

// Returns the earliest block that a lane runs next, and sets the lanes of `active` to those that
// run it. Returns NULL when every log has ended.
static TraceBlock *select_next_block(const Trace *trace, const Warp *warp, WarpRequest *active)
{
    uint64_t earliest = UINT64_MAX;
    unsigned count = 0;
    for (unsigned lane = 0; lane < warp->lanes; lane++) {
        if (warp->next[lane] >= trace->lane_log_ends[lane] || *warp->next[lane] > earliest)
            continue;
        if (*warp->next[lane] < earliest) {
            earliest = *warp->next[lane];
            count = 0;
        }
        active->lanes[count++] = (uint8_t)lane;
    }
    active->count = count;
    return count ? trace->code->trace_blocks->pdata[earliest] : NULL;
}

void replay_warp(Trace *trace, unsigned lanes)
{
    Warp warp = {.lanes = lanes};
    for (unsigned lane = 0; lane < lanes; lane++)
        warp.next[lane] = lane ? trace->lane_log_ends[lane - 1] : trace->log;
    trace->warp_start_time = ++trace->l1_time;
    memset(trace->reads.batches, 0, sizeof trace->reads.batches);
    WarpRequest request;
    for (TraceBlock *trace_block; (trace_block = select_next_block(trace, &warp, &request));) {
        waits_add_block(trace, trace_block);
        observer_add_block(trace, trace_block, &request, lanes);
        trace_block->runs++;
        trace_block->lanes += request.count;
        const guint probes = trace_block->probes->len;
        for (guint probe = 0; probe < probes; probe++) {
            for (unsigned i = 0; i < request.count; i++)
                request.addresses[i] = warp.next[request.lanes[i]][probe + 1];
            traffic_process_request(trace, &g_array_index(trace_block->probes, Probe, probe),
                                    &request);
        }
        for (unsigned i = 0; i < request.count; i++)
            warp.next[request.lanes[i]] += probes + 1;
    }
}
