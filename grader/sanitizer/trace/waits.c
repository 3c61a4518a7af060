#include "sanitizer/trace/waits.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "profile/forecast.h"
#include "profile/requests.h"
#include "sanitizer/trace/trace_state.h"

#include <math.h>

#define READS_IN_FLIGHT 8 // that a compiler will issue before it waits for the first

// One warp can use only one scheduler of a multiprocessor, and waits for each result that it needs.
static double estimate_solo_seconds(const Gpu *gpu, const TraceBlock *trace_block)
{
    const Counts *total = &trace_block->total;
    const bool is_first = gpu_has_first_model(gpu);
    const double busy = gpu->size.multiprocessors * forecast_arithmetic(gpu, total);
    const double waiting =
        (is_first ? trace_block->depth : trace_block->latency) * gpu->latency.operation;
    return fmax(gpu->size.schedulers * busy, waiting) + total->barriers * gpu->latency.barrier +
           (is_first ? 0 : total->fences * gpu->latency.l2);
}

void waits_begin_launch(Trace *trace)
{
    trace->warp = trace->interval = trace->group = (CriticalPath){};
    trace->reads = (WarpReads){};
    trace->interval_missed_lines = trace->interval_warp_lines = trace->barrier_round_trips = 0;
    for (guint i = 0; i < trace->code->trace_blocks->len; i++) {
        TraceBlock *trace_block = trace->code->trace_blocks->pdata[i];
        trace_block->solo_seconds = estimate_solo_seconds(trace->gpu, trace_block);
    }
}

// The work since the prefetch has hidden a part of its round trip.
static void wait_for_prefetch(Trace *trace)
{
    WarpReads *reads = &trace->reads;
    if (reads->prefetch_miss == 0)
        return;
    const double hidden =
        (trace->warp.seconds - reads->prefetch_seconds) / trace->gpu->latency.memory;
    trace->warp.memory_round_trips += reads->prefetch_miss * fmax(1 - hidden, 0);
    reads->prefetch_miss = 0;
}

void waits_add_block(Trace *trace, const TraceBlock *trace_block)
{
    if (gpu_has_first_model(trace->gpu) ? trace_block->starts_iteration
                                        : trace_block->waits_for_previous) {
        memset(trace->reads.batches, 0, sizeof trace->reads.batches);
        wait_for_prefetch(trace);
    }
    trace->warp.seconds += trace_block->solo_seconds;
}

// A warp waits once for each batch of reads. No read moves ahead of an atomic, or of a write that
// it might overlap.
void waits_add_request(Trace *trace, const Probe *probe, double miss)
{
    WarpReads *reads = &trace->reads;
    if (probe->is_prefetch && miss > 0 && !gpu_has_first_model(trace->gpu)) {
        reads->prefetch_miss = fmax(reads->prefetch_miss, miss);
        reads->prefetch_seconds = trace->warp.seconds;
        return;
    }
    ReadBatch *batch = &reads->batches[probe->space];
    if (probe->kind == REQUEST_ATOMIC)
        memset(reads->batches, 0, sizeof reads->batches);
    if (probe->kind == REQUEST_WRITE || probe->follows_load || batch->reads == READS_IN_FLIGHT)
        *batch = (ReadBatch){};
    if (!probe->result_used)
        return;
    if (batch->reads++ == 0)
        trace->warp.seconds +=
            probe->space == SPACE_LOCAL ? trace->gpu->latency.local : trace->gpu->latency.l1;
    trace->warp.memory_round_trips += MAX(miss - batch->misses, 0);
    batch->misses = MAX(batch->misses, miss);
}

static CriticalPath get_longer_path(const Trace *trace, CriticalPath a, CriticalPath b)
{
    const double round_trip_seconds = trace->gpu->latency.memory;
    return a.seconds + a.memory_round_trips * round_trip_seconds >=
                   b.seconds + b.memory_round_trips * round_trip_seconds
               ? a
               : b;
}

static void extend_path(CriticalPath *critical_path, CriticalPath addition)
{
    critical_path->seconds += addition.seconds;
    critical_path->memory_round_trips += addition.memory_round_trips;
}

// Returns how many round trips longer the slowest of `warp_count` warps waits than one of them.
static double estimate_slowest_read(const Gpu *gpu, double warp_count)
{
    return warp_count > 1 && !gpu_has_first_model(gpu)
               ? log(warp_count) * gpu->latency.spread / gpu->latency.memory
               : 0;
}

void waits_end_warp(Trace *trace, bool is_last)
{
    wait_for_prefetch(trace);
    const double line_count = trace->reads.missed_lines;
    trace->interval_missed_lines += line_count;
    trace->interval_warp_lines = fmax(trace->interval_warp_lines, line_count);
    trace->interval = get_longer_path(trace, trace->interval, trace->warp);
    trace->warp = (CriticalPath){};
    trace->reads = (WarpReads){};
    if (!is_last)
        return;
    // A barrier waits for the slowest read of any warp. At the group's end, each warp just leaves.
    extend_path(&trace->group, trace->interval);
    trace->group.memory_round_trips += trace->barrier_round_trips;
    trace->barrier_round_trips =
        fmin(trace->interval.memory_round_trips, 1) *
        estimate_slowest_read(trace->gpu,
                              trace->interval_missed_lines / fmax(trace->interval_warp_lines, 1));
    trace->interval = (CriticalPath){};
    trace->interval_missed_lines = trace->interval_warp_lines = 0;
}

void waits_end_group(Trace *trace)
{
    extend_path(&trace->launch->mean, trace->group);
    trace->launch->longest = get_longer_path(trace, trace->launch->longest, trace->group);
    trace->group = (CriticalPath){};
    trace->barrier_round_trips = 0;
}
