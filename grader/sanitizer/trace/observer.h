// Finds the patterns of a launch's accesses and active lanes, which explain its counts.
#pragma once

#include "profile/requests.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/trace/trace_state.h"

// The caller frees the result with observer_free(), which accepts NULL.
Observer *observer_new(const Trace *trace);
void observer_free(Observer *observer);

// `active` has the lanes that run `trace_block`, of a warp with `lane_count` lanes.
void observer_add_block(const Trace *trace, const TraceBlock *trace_block,
                        const WarpRequest *active, unsigned lane_count);
// Call it before the request changes the state of the caches. `probe->space` must be resolved.
void observer_add_request(const Trace *trace, const Probe *probe, const WarpRequest *request);
void observer_end_warp(Observer *observer, bool is_last);
// Sets the `pattern` of each element of `trace->lines`.
void observer_end_launch(const Trace *trace);
