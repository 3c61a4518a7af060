// Each group keeps COPIES histograms in local memory, interleaved.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(global const uchar *data, global uint *bins, int n)
{
    local uint counts[256 * COPIES];
    const int lid = get_local_id(0);
    for (int i = lid; i < 256 * COPIES; i += GROUP)
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int first = get_group_id(0) * GROUP * ITEMS_X;
    for (int step = 0; step < ITEMS_X; step++) {
        const int i = first + (BLOCKED ? lid * ITEMS_X + step : step * GROUP + lid);
        if (i < n)
            atomic_inc(&counts[data[i] * COPIES + lid % COPIES]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = lid; bin < 256; bin += GROUP) {
        uint total = 0;
        for (int copy = 0; copy < COPIES; copy++)
            total += counts[bin * COPIES + copy];
        atomic_add(&bins[bin], total);
    }
}
