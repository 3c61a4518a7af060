// Collects the profile of a run from the logs of its work-items.
#pragma once

#include "frontend/unit.h"
#include "model/counts.h"
#include "model/gpu.h"
#include "model/plan.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/launch_request.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/thread_state.h"

#include <glib.h>
#include <stdint.h>

// Borrows `unit` and `gpu`. `l2_fraction` shrinks the L2 cache, for a launch that represents a
// larger one. The caller frees the result with trace_free().
Trace *trace_new(const Unit *unit, const Gpu *gpu, double l2_fraction);
void trace_free(Trace *trace);
void trace_block_free(void *data);

// Borrows `code` and `profile`, which it fills, until trace_end_launch().
void trace_begin_launch(Trace *trace, const KernelCode *code, const LaunchRequest *launch,
                        LaunchProfile *profile);
void trace_flush_l2(Trace *trace);
// Scales the counts of the groups that ran to the full launch.
void trace_end_launch(Trace *trace, const KernelCode *code);

// Called by the scheduler. A turn is one work-item's execution between two barriers.
void trace_begin_group(Trace *trace, AddressMap *address_map);
void trace_end_turn(Trace *trace, bool is_last);
// The two parts of trace_end_turn(), for a warp whose lanes take several turns between barriers.
// `is_last` is whether the lane is the warp's last, or the warp the group's.
void trace_end_lane(Trace *trace, bool is_last);
void trace_end_warp(Trace *trace, bool is_last);
void trace_end_group(Trace *trace);
void trace_record_local_exchange(Trace *trace);
void trace_copy(Trace *trace, const Site *site, uint64_t address, uint64_t count, uint64_t stride);

// Called by compiled code at the start of a TraceBlock. Returns the log entry, in which the caller
// stores the addresses of the block's `probes` accesses.
uint64_t *trace_enter(const ThreadState *thread, uint64_t block_index, uint64_t probes);
