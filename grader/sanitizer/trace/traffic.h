// Computes what one memory request costs, and how long its warp waits for it.
#pragma once

#include "profile/requests.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/trace/trace_state.h"

void traffic_process_request(Trace *trace, const Probe *probe, WarpRequest *request);
