// How much memory this process and its workers may use together.
#pragma once

#include <stddef.h>

// Gradescope's memory limit. It is also assumed where /proc is not mounted, as in its chroot.
#define SMALLEST_MEMORY_LIMIT ((size_t)768 << 20)

// The minimum of the machine's physical memory and the limits of the process's cgroups, in bytes.
size_t memory_get_limit(void);
