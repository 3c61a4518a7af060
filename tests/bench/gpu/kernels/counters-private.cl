// Ten sums for each work-item, in an array with a variable index.
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void counters(__global const int *amounts, __global int *counts, int n)
{
    int mine[10];
    for (int k = 0; k < 10; k++) mine[k] = 0;
    int stride = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += stride)
        mine[i % 10] += amounts[i];
    for (int k = 0; k < 10; k++)
        if (mine[k] != 0) atomic_add(counts + k, mine[k]);
}
