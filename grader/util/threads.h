// Short-lived threads, for a process that forks afterwards. GThreadPool is unsuitable: it never
// joins its threads, so some are still running when g_thread_pool_free() returns.
#pragma once

#include <stddef.h>

// The number of cores in this process's affinity mask, or its cgroups' CPU quota if that is less.
unsigned get_core_count(void);
// Calls `job` once for each index below `count`, on a fixed number of threads that suits I/O-bound
// jobs. Joins every thread before it returns, so a fork is then safe.
void threads_for_each(size_t count, void (*job)(size_t index, void *data), void *data);
