// MAX_SLOTS (1024) is defined for you.
// One work-item starts for every ITEMS_X values, rounded up to whole groups of 256.
#define ITEMS_X 1

void add_float(volatile global float *sum, float value)
{
    // Build this from atomic_cmpxchg, as_int and as_float.
}

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void scatter_add(global const int *slots, global const float *values, global float *sums, int n, int count)
{
    // Add values[i] to sums[slots[i]].
}
