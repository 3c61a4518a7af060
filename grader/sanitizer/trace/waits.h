// Adds up the time that warps wait, into the critical path of their group.
#pragma once

#include "model/counts.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/trace/trace_state.h"

// Sets the `solo_seconds` of each of the launch's blocks.
void waits_begin_launch(Trace *trace);
void waits_add_block(Trace *trace, const TraceBlock *trace_block);
// `miss` is the probability that the request leaves the multiprocessor.
void waits_add_request(Trace *trace, const Probe *probe, double miss);
// `is_last` is whether the warp is the last before a barrier or the group's end.
void waits_end_warp(Trace *trace, bool is_last);
void waits_end_group(Trace *trace);
