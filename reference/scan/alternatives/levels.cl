// The tiles' totals are scanned by the same kernel, and so are their totals, as far as needed.
// All the levels of totals lie in one buffer, one after another.
#define GROUP 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_level(global const int *in, global int *out, int at, int count, global int *totals,
                int totals_at, local int *tile)
{
    const int lid = get_local_id(0);
    const int i = get_global_id(0);

    tile[lid] = i < count ? in[at + i] : 0;
    for (int distance = 1; distance < GROUP; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int earlier = lid >= distance ? tile[lid - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[lid] += earlier;
    }
    if (i < count)
        out[at + i] = tile[lid];
    if (lid == GROUP - 1)
        totals[totals_at + get_group_id(0)] = tile[lid];
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void add_level(global int *out, int at, int count, global const int *totals, int totals_at)
{
    const int i = get_global_id(0);
    if (i >= GROUP && i < count)
        out[at + i] += totals[totals_at + i / GROUP - 1];
}
