#include "scramble.h"
// Puts long jobs at the front of a list and short ones at its back.
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void run_jobs(__global const uint *seeds, __global const int *rounds, __global uint *results, int n)
{
    __local int list[WG * ITEMS_X];
    __local int front, back;
    int l = get_local_id(0), base = get_group_id(0) * WG * ITEMS_X;
    int count = min(WG * ITEMS_X, n - base);
    if (l == 0) { front = 0; back = count - 1; }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = l; k < count; k += WG) {
        if (rounds[base + k] > 100) list[atomic_inc(&front)] = base + k;
        else list[atomic_dec(&back)] = base + k;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = l; k < count; k += WG) {
        int job = list[k];
        uint s = seeds[job];
        int r = rounds[job];
        while (r--) s = scramble(s);
        results[job] = s;
    }
}
