__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void counters(__global const int *amounts, __global int *counts, int n)
{
    __local int c[10];
    size_t l = get_local_id(0);
    if (l < 10) c[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_add(&c[i % 10], amounts[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        for (int k = 0; k < 10; k++) atomic_add(&counts[k], c[k]);
}
