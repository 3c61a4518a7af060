#include "scramble.h"

kernel void run_jobs(global const uint *seeds, global const int *rounds, global uint *results, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    uint state = seeds[i];
    for (int left = rounds[i]; left > 0; left--)
        state = scramble(state);
    results[i] = state;
}
