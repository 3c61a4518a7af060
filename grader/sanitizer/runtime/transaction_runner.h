// Runs the remaining groups of a launch in one transaction, and commits it or rolls it back.
#pragma once

#include "sanitizer/runtime/launch_request.h"
#include "sanitizer/runtime/thread_state.h"

#include <stdint.h>

typedef struct {
    GroupSource *source;
    GroupRange groups; // that `source` has left
    unsigned thread_count;
    uint64_t earlier_group_count;
    int64_t earlier_step_count;
} TransactionRequest;

// Returns how many threads a transaction that starts now has memory for.
unsigned transaction_get_thread_limit(const LaunchState *launch);

// `thread` has run the earlier groups, and is between two groups. Returns true after giving its
// run, the memory and `request->source` the state that running the groups in order would. Otherwise
// changes none of them, and sets `*aborted_position` to a position in `request->groups` up to which
// another transaction would abort too.
bool transaction_run(ThreadState *thread, const TransactionRequest *request,
                     uint64_t *aborted_position);
