// Reads four bytes at a time. Each SHARE work-items have a histogram to themselves.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(global const uchar *data, global uint *bins, int n)
{
    local uint counts[GROUP / SHARE][256];
    const int lid = get_local_id(0);
    local uint *own = counts[lid / SHARE];
    for (int bin = lid % SHARE; bin < 256; bin += SHARE)
        own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n / 4; i += get_global_size(0)) {
        const uint word = ((global const uint *)data)[i];
        for (int shift = 0; shift < 32; shift += 8)
            atomic_inc(&own[word >> shift & 255]);
    }
    if (get_global_id(0) < n % 4)
        atomic_inc(&own[data[n - 1 - get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = lid % SHARE; bin < 256; bin += SHARE)
        atomic_add(&bins[bin], own[bin]);
}
