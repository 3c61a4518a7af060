// The limits of this process's control groups, of version 1 or 2.
//
// Each is the lowest among those cgroups and their ancestors, or SIZE_MAX for none. `root` is the
// directory that contains proc and sys.
#pragma once

#include <stddef.h>

// In cores, rounded up.
size_t cgroup_get_cpu_quota(const char *root);
// In bytes. Returns false if proc is not mounted.
bool cgroup_get_memory_limit(const char *root, size_t *limit);
