// Finds the waits that running work-items one after another hides: updates that a GPU would retry,
// and groups that would spin until another group is done.
#pragma once

#include "profile/requests.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/trace/trace_state.h"

// For one launch. The caller frees the result with contention_free().
Contention *contention_new(void);
void contention_free(Contention *contention);

// Call it after the request has been counted as any other.
void contention_add_request(Trace *trace, const Probe *probe, const WarpRequest *request);
void contention_end_group(Contention *contention);
// Describes the global updates in the launch's profile, and adds the retries between a group's
// warps to the lines of `trace`.
void contention_end_launch(Trace *trace);
