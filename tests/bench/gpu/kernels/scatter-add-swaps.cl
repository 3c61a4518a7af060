// Reads the sum again after each failed swap.
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void scatter_add(__global const int *slots, __global const float *values, __global float *sums, int n, int count)
{
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
        volatile __global uint *p = (volatile __global uint *)&sums[slots[i]];
        union { uint u; float f; } before, after;
        do {
            before.u = *p;
            after.f = before.f + values[i];
        } while (atomic_cmpxchg(p, before.u, after.u) != before.u);
    }
}
