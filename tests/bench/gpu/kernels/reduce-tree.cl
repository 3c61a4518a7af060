// TREE is 0 for a tree that diverges, 1 for one with bank conflicts, and 2 for one with neither.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(global const int *in, global int *sum, int n)
{
    local int partial[GROUP];
    const int lid = get_local_id(0);
    const int first = get_group_id(0) * GROUP * ITEMS_X;
    int own = 0;
    for (int step = 0; step < ITEMS_X; step++) {
        const int i = first + (BLOCKED ? lid * ITEMS_X + step : step * GROUP + lid);
        if (i < n)
            own += in[i];
    }
    partial[lid] = own;

    for (int width = 1; width < GROUP; width *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (TREE == 0 && lid % (2 * width) == 0)
            partial[lid] += partial[lid + width];
        if (TREE == 1 && 2 * width * lid < GROUP)
            partial[2 * width * lid] += partial[2 * width * lid + width];
        if (TREE == 2 && lid < GROUP / 2 / width)
            partial[lid] += partial[lid + GROUP / 2 / width];
    }
    if (lid == 0)
        atomic_add(sum, partial[0]);
}
