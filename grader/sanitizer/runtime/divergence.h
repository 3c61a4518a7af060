// Every work-item of a group must reach the same barrier, by the same calls, in the same iteration.
#pragma once

#include "sanitizer/runtime/thread_state.h"

// Reports an error unless all the group's work-items have finished, or all wait at one barrier.
// Returns whether the launch continues. If the run tolerates the error, every waiting work-item
// then passes its barrier, as on a GPU.
bool divergence_check(ThreadState *thread);
// The same with CUDA's rule: all threads that have not exited wait at one barrier. Adds a note if
// some have exited.
bool divergence_check_block(ThreadState *thread);
// Reports that a thread's mask names the thread `other_index`, which waits elsewhere. If the two
// indices are equal, reports that the mask omits the caller.
void divergence_report_warp_call(ThreadState *thread, size_t caller_index, size_t other_index);
