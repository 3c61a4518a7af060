// Short jobs run immediately. Long ones wait in the group's queue, and then fill whole warps.
#include "scramble.h"

#define GROUP 256
#define ITEMS_X 8
#define SHORT 8

uint run(uint state, int rounds)
{
    for (; rounds > 0; rounds--)
        state = scramble(state);
    return state;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void run_jobs(global const uint *seeds, global const int *rounds, global uint *results, int n)
{
    local int queue[GROUP * ITEMS_X];
    local int queued;
    const int lid = get_local_id(0);
    const int first = get_group_id(0) * GROUP * ITEMS_X;

    if (lid == 0)
        queued = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = first + lid; i < min(first + GROUP * ITEMS_X, n); i += GROUP) {
        if (rounds[i] <= SHORT)
            results[i] = run(seeds[i], rounds[i]);
        else
            queue[atomic_inc(&queued)] = i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int place = lid; place < queued; place += GROUP) {
        const int i = queue[place];
        results[i] = run(seeds[i], rounds[i]);
    }
}
