// Runs the groups of a launch on several threads, with exactly the result of running them in order.
//
// The first groups run in order. If enough work remains, the others run concurrently in a
// transaction (transaction.h). It is rolled back if a group has an error, exhausts its steps or
// could have affected another group, and the groups then continue in order. So every error comes
// from a serial run.
#pragma once

#include "sanitizer/runtime/launch_request.h"
#include "sanitizer/runtime/thread_state.h"

// group_runner_run(), with up to `thread->run->parallelism.thread_count` threads.
bool parallel_groups_run(ThreadState *thread, GroupSource *groups);
