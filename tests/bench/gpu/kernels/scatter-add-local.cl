#define ADD(space, p, v) { \
    int old = *(volatile space int *)(p), got; \
    while ((got = atomic_cmpxchg((volatile space int *)(p), old, as_int(as_float(old) + (v)))) != old) old = got; }

__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void scatter_add(__global const int *slots, __global const float *values, __global float *sums, int n, int count)
{
    __local float part[MAX_SLOTS];
    for (int s = get_local_id(0); s < MAX_SLOTS; s += WG) part[s] = 0.0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < ITEMS_X; k++) {
        size_t i = (get_group_id(0) * ITEMS_X + k) * WG + get_local_id(0);
        if (i < n) ADD(__local, &part[slots[i]], values[i])
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_id(0); s < count; s += WG)
        if (part[s] != 0.0) ADD(__global, &sums[s], part[s])
}
