#include "scramble.h"
// Keeps the state in the output, and reads the count again in each round.
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void run_jobs(__global const uint *seeds, __global const int *rounds, __global uint *results, int n)
{
    size_t id = get_global_id(0);
    if (id < n) {
        results[id] = seeds[id];
        for (int r = 0; r < rounds[id]; r++)
            results[id] = scramble(results[id]);
    }
}
