// Keeps the work-items' logs, and adds up warps into groups and groups into a launch.
#include "sanitizer/trace/trace.h"
#include "frontend/positions.h"
#include "frontend/unit.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/plan.h"
#include "model/program.h"
#include "profile/requests.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"
#include "sanitizer/trace/contention.h"
#include "sanitizer/trace/observer.h"
#include "sanitizer/trace/replay.h"
#include "sanitizer/trace/trace_state.h"
#include "sanitizer/trace/traffic.h"
#include "sanitizer/trace/waits.h"
#include "util/arithmetic.h"
#include "util/pages.h"

// The cache has two halves, and the near one keeps a copy of what comes from the far one.
#define L2_USABLE (2.0 / 3)
#define LOG_WORDS ((size_t)1 << 23)

Trace *trace_new(const Unit *unit, const Gpu *gpu, double l2_fraction)
{
    g_assert(gpu->size.warp <= GPU_MAX_WARP);
    Trace *trace = g_new0(Trace, 1);
    trace->gpu = gpu;
    trace->unit = unit;
    trace->log = pages_new(LOG_WORDS * sizeof *trace->log, false);
    trace->l2_sectors = l2_fraction * L2_USABLE * gpu->size.l2_bytes / gpu->size.sector_bytes;
    trace->l1_time = trace->l2_time = 1; // 0 is for a sector that was never accessed
    trace->lines = g_new(LineProfile, unit->lines->len + 1);
    return trace;
}

void trace_free(Trace *trace)
{
    pages_free(trace->log, LOG_WORDS * sizeof *trace->log);
    observer_free(trace->observer);
    g_clear_pointer(&trace->contention, contention_free);
    g_free(trace->lines);
    g_free(trace);
}

void trace_block_free(void *data)
{
    TraceBlock *trace_block = data;
    g_array_unref(trace_block->probes);
    g_array_unref(trace_block->costs);
    g_free(trace_block);
}

static void describe_memory(const KernelCode *code, const LaunchRequest *launch,
                            LaunchProfile *profile)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < code->variables->len; i++) {
        const Region *region = code->variables->pdata[i];
        if (region->space == SPACE_LOCAL)
            profile->local_bytes += (double)region->size;
        if (region->space == SPACE_PRIVATE) {
            profile->private_bytes += (double)region->size;
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", region->name);
        }
    }
    profile->private_arrays = g_intern_string(names->str);
    profile->local_bytes += (double)launch->dynamic_local_bytes;
    for (guint i = 0; i < launch->kernel->parameters->len; i++) {
        if (launch->bindings[i].kind == BINDING_LOCAL)
            profile->local_bytes += (double)launch->bindings[i].size;
    }
}

static unsigned get_peak_registers(const KernelCode *code)
{
    unsigned peak = 0;
    for (guint i = 0; i < code->trace_blocks->len; i++)
        peak = MAX(peak, ((const TraceBlock *)code->trace_blocks->pdata[i])->registers);
    return peak;
}

void trace_begin_launch(Trace *trace, const KernelCode *code, const LaunchRequest *launch,
                        LaunchProfile *profile)
{
    const Gpu *gpu = trace->gpu;
    const size_t group_size = range_get_group_size(launch->range);
    profile->groups = (double)range_get_group_count(launch->range);
    profile->group_size = (double)group_size;
    profile->group_width = (double)launch->range->local[0];
    profile->registers = gpu_has_first_model(gpu) ? code->registers : get_peak_registers(code);
    describe_memory(code, launch, profile);

    const double groups = launch_count_resident_groups(gpu, profile, NULL);
    const double warps = groups * (double)divide_up(group_size, gpu->size.warp);
    // Local memory and the L1 cache use the same storage.
    trace->l1_lines =
        MAX(gpu->size.l1_bytes - groups * profile->local_bytes, 0) / gpu->size.line_bytes / warps;
    trace->l2_lines =
        L2_USABLE * gpu->size.l2_bytes / gpu->size.line_bytes / gpu->size.multiprocessors / warps;
    trace->launch = profile;
    trace->code = code;
    observer_free(trace->observer);
    trace->observer = observer_new(trace);
    trace->groups_run = trace->hottest_slice = 0;
    trace->launches++;
    trace->cursor = trace->log;
    trace->lane = 0;
    waits_begin_launch(trace);
    g_clear_pointer(&trace->contention, contention_free);
    trace->contention = contention_new();
    memset(trace->private_words, 0, sizeof trace->private_words);
    trace->private_word_count = 0;
    trace->group_start_time = ++trace->l1_time;
    memset(trace->lines, 0, (trace->unit->lines->len + 1) * sizeof *trace->lines);
    for (guint i = 0; i < code->trace_blocks->len; i++) {
        TraceBlock *trace_block = code->trace_blocks->pdata[i];
        trace_block->runs = trace_block->lanes = 0;
    }
}

void trace_flush_l2(Trace *trace)
{
    trace->l2_time += (uint32_t)trace->l2_sectors + 1;
}

// Replays the lanes so far, the running one included, and empties the log.
static void replay_log(Trace *trace)
{
    trace->lane_log_ends[trace->lane] = trace->cursor;
    trace->words_replayed += (uint64_t)(trace->cursor - trace->log);
    if (!trace->discards_logs)
        replay_warp(trace, trace->lane + 1);
    trace->cursor = trace->log;
    for (unsigned lane = 0; lane < trace->lane; lane++)
        trace->lane_log_ends[lane] = trace->log;
}

uint64_t *trace_enter(const ThreadState *thread, uint64_t block_index, uint64_t probes)
{
    Trace *trace = thread->run->trace;
    // A work-item that fills the log is replayed as if it ran alone.
    if (G_UNLIKELY(trace->cursor + probes >= trace->log + LOG_WORDS))
        replay_log(trace);
    DEBUG_ASSERT(trace->cursor + probes < trace->log + LOG_WORDS);
    uint64_t *entry = trace->cursor;
    trace->cursor += probes + 1;
    entry[0] = block_index;
    return entry + 1;
}

void trace_end_lane(Trace *trace, bool is_last)
{
    if (is_last) {
        replay_log(trace);
        trace->lane = 0;
    } else {
        trace->lane_log_ends[trace->lane++] = trace->cursor;
    }
}

void trace_end_warp(Trace *trace, bool is_last)
{
    observer_end_warp(trace->observer, is_last);
    waits_end_warp(trace, is_last);
}

void trace_end_turn(Trace *trace, bool is_last)
{
    const bool ends_warp = is_last || trace->lane + 1 == trace->gpu->size.warp;
    trace_end_lane(trace, ends_warp);
    if (ends_warp)
        trace_end_warp(trace, is_last);
}

void trace_begin_group(Trace *trace, AddressMap *address_map)
{
    trace->address_map = address_map;
}

void trace_end_group(Trace *trace)
{
    waits_end_group(trace);
    contention_end_group(trace->contention);
    trace->group_start_time = ++trace->l1_time;
    trace->groups_run++;
}

void trace_record_local_exchange(Trace *trace)
{
    trace->launch->has_local_exchange = true;
}

void trace_copy(Trace *trace, const Site *site, uint64_t address, uint64_t count, uint64_t stride)
{
    if (trace->discards_logs)
        return;
    const Probe probe = {
        .line = MIN(site->position.line, trace->unit->lines->len),
        .space = site->space,
        .kind =
            shadow_word_get_kind(site->shadow_bits) == ACCESS_READ ? REQUEST_READ : REQUEST_WRITE,
        .size = site->size,
        .alignment = site->size,
        .result_used = shadow_word_get_kind(site->shadow_bits) == ACCESS_READ,
    };
    for (uint64_t done = 0; done < count;) {
        WarpRequest request = {};
        for (; done < count && request.count < trace->gpu->size.warp; done++, request.count++) {
            request.lanes[request.count] = (uint8_t)request.count;
            request.addresses[request.count] = address + done * stride * site->size;
        }
        traffic_process_request(trace, &probe, &request);
    }
    // The group's warps divide the copy among them, and wait for it once.
    trace->group.memory_round_trips += trace->warp.memory_round_trips > 0;
    trace->warp = (CriticalPath){};
}

// Returns the fraction of the block's values that do not fit in registers. Before it spills, a
// compiler gives up half of the spare registers.
static double get_spilled_fraction(const Trace *trace, const TraceBlock *trace_block)
{
    const unsigned needed = trace_block->registers - SPARE_REGISTERS / 2;
    const double allocated =
        gpu_allocate_registers(trace->gpu, (size_t)trace->launch->group_size, needed);
    return gpu_has_first_model(trace->gpu) ? 0 : 1 - allocated / needed;
}

static void charge_block(const Trace *trace, const TraceBlock *trace_block)
{
    const double spilled_fraction = get_spilled_fraction(trace, trace_block);
    for (guint i = 0; i < trace_block->costs->len; i++) {
        const Cost *cost = &g_array_index(trace_block->costs, Cost, i);
        Counts *counts = &trace->lines[cost->line].counts;
        counts_add(counts, &cost->counts, trace_block->runs);
        counts->flops += cost->counts.flops * (trace_block->lanes - trace_block->runs);
        counts->lane_operations += cost->counts.operations * trace_block->lanes;
        counts->spills += cost->counts.issue_slots * trace_block->runs * spilled_fraction;
    }
}

void trace_end_launch(Trace *trace, const KernelCode *code)
{
    for (guint i = 0; i < code->trace_blocks->len; i++)
        charge_block(trace, code->trace_blocks->pdata[i]);
    observer_end_launch(trace);
    contention_end_launch(trace);
    LaunchProfile *launch = trace->launch;
    const double groups_run = MAX(trace->groups_run, 1);
    launch->mean = (CriticalPath){launch->mean.seconds / groups_run,
                                  launch->mean.memory_round_trips / groups_run};
    const Unit *unit = trace->unit;
    double atomics = 0;
    for (unsigned number = 0; number <= unit->lines->len; number++) {
        LineProfile line = trace->lines[number];
        if (line.counts.operations == 0 && line.counts.global_requests == 0)
            continue;
        line.file = unit_get_line_origin(unit, number)->file;
        line.line = unit_get_line_origin(unit, number)->line;
        atomics += line.counts.atomic_sectors;
        line.counts = counts_multiply(&line.counts, launch->groups / groups_run);
        g_array_append_val(launch->lines, line);
    }
    launch->hot_fraction = MIN(trace->hottest_slice / MAX(atomics, 1), 1);
}
