// Runs the groups of a launch on one thread, with the scheduler that the kernel needs.
#pragma once

#include "sanitizer/runtime/launch_request.h"
#include "sanitizer/runtime/thread_state.h"

// Runs the groups that `groups` chooses. Returns false if something jumped to `thread->stop`.
bool group_runner_run(ThreadState *thread, GroupSource *groups);
