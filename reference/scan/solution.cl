// Sum each tile, scan those sums, then scan each tile from its start. The data is read twice and
// written once.
#define GROUP 256
#define ITEMS 16
#define TILE (GROUP * ITEMS) // as in solution.launch.yaml
#define SPREAD(i) ((i) + (i) / 32) // a gap after each 32 puts runs of ITEMS in different banks

// Returns the sum of the values of the work-items before this one. The two halves of `sums` are
// used alternately, so one barrier per step is enough.
int sum_before(int value, local int sums[2 * GROUP])
{
    const int lid = get_local_id(0);
    int sum = value;
    for (int distance = 1, side = 0; distance < GROUP; distance *= 2, side = GROUP - side) {
        sums[side + lid] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid >= distance)
            sum += sums[side + lid - distance];
    }
    return sum - value;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sum_tiles(global const int *in, global int *totals, int n)
{
    local int sums[2 * GROUP];
    const int first = get_group_id(0) * TILE + get_local_id(0);

    int own = 0;
    for (int step = 0; step < ITEMS; step++)
        own += first + step * GROUP < n ? in[first + step * GROUP] : 0;
    const int before = sum_before(own, sums);
    if (get_local_id(0) == GROUP - 1)
        totals[get_group_id(0)] = before + own;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void find_starts(global const int *restrict totals, global int *restrict starts, int tiles)
{
    local int sums[2 * GROUP];
    const int share = (tiles + GROUP - 1) / GROUP;
    const int first = get_local_id(0) * share;
    const int end = min(first + share, tiles);

    int own = 0;
    for (int i = first; i < end; i++)
        own += totals[i];
    int start = sum_before(own, sums);
    for (int i = first; i < end; i++) {
        starts[i] = start;
        start += totals[i];
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_tiles(global const int *in, global const int *starts, global int *out, int n)
{
    local int tile[SPREAD(TILE)];
    local int sums[2 * GROUP];
    const int lid = get_local_id(0);
    const int first = get_group_id(0) * TILE;

    // Coalescing needs interleaved elements; the scan needs a contiguous run per work-item.
    for (int step = 0; step < ITEMS; step++) {
        const int i = step * GROUP + lid;
        tile[SPREAD(i)] = first + i < n ? in[first + i] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int run[ITEMS];
    int own = 0;
    for (int step = 0; step < ITEMS; step++)
        run[step] = own += tile[SPREAD(lid * ITEMS + step)];
    const int start = starts[get_group_id(0)] + sum_before(own, sums);
    for (int step = 0; step < ITEMS; step++)
        tile[SPREAD(lid * ITEMS + step)] = start + run[step];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = 0; step < ITEMS; step++) {
        const int i = step * GROUP + lid;
        if (first + i < n)
            out[first + i] = tile[SPREAD(i)];
    }
}
