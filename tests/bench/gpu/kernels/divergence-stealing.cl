#include "scramble.h"
// A work-item takes the group's next job from a counter, and runs it eight rounds at a time.
kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void run_jobs(global const uint *seeds, global const int *rounds, global uint *results, int n)
{
    local int next;
    if (get_local_id(0) == 0) next = get_group_id(0) * WG * ITEMS_X;
    barrier(CLK_LOCAL_MEM_FENCE);
    int end = min(n, (int)((get_group_id(0) + 1) * WG * ITEMS_X));
    for (int job = atomic_inc(&next); job < end; job = atomic_inc(&next)) {
        uint state = seeds[job];
        int left = rounds[job];
        for (; left >= 8; left -= 8)
            for (int k = 0; k < 8; k++) state = scramble(state);
        for (; left > 0; left--) state = scramble(state);
        results[job] = state;
    }
}
