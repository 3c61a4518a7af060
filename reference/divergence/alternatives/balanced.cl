// One loop runs a round of the work-item's current job, so no lane idles for a long job.
#include "scramble.h"

#define ITEMS_X 64

kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void run_jobs(global const uint *seeds, global const int *rounds, global uint *results, int n)
{
    uint state = 0;
    int left = 0;
    for (int i = get_global_id(0); i < n;) {
        if (left == 0) {
            state = seeds[i];
            left = rounds[i];
        }
        state = scramble(state);
        if (--left == 0) {
            results[i] = state;
            i += get_global_size(0);
        }
    }
}
