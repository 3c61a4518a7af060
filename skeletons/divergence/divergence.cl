#include "scramble.h"

// One work-item starts for every ITEMS_X jobs, rounded up to whole groups of 256.
#define ITEMS_X 1

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void run_jobs(global const uint *seeds, global const int *rounds, global uint *results, int n)
{
    // Apply scramble() to seeds[i], rounds[i] times.
}
