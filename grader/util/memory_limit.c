#include "util/memory_limit.h"
#include "util/cgroup.h"

#include <glib.h>
#include <unistd.h>

size_t memory_get_limit(void)
{
    const size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t limit;
    if (!cgroup_get_memory_limit("/", &limit))
        limit = SMALLEST_MEMORY_LIMIT;
    return MIN(physical, limit);
}
