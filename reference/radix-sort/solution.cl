// Four bits per pass. A group sorts its tile by the digit in local memory first, so that keys that
// go to neighbouring addresses are written by neighbouring work-items.
#define GROUP 256
#define DIGITS 16
#define ITEMS DIGITS // so that a tile has as many counters as keys
#define TILE (GROUP * ITEMS) // as in solution.launch.yaml
#define DIGIT(key) ((key) >> shift & (DIGITS - 1))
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
void count_digits(global const uint *keys, global int *counts, int shift, int n)
{
    local int own[DIGITS];
    const int lid = get_local_id(0);
    const int first = get_group_id(0) * TILE + lid;

    if (lid < DIGITS)
        own[lid] = 0;
    uint held[ITEMS];
    for (int step = 0; step < ITEMS; step++)
        held[step] = keys[min(first + step * GROUP, n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = 0; step < ITEMS; step++) {
        if (first + step * GROUP < n)
            atomic_inc(&own[DIGIT(held[step])]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < DIGITS)
        counts[lid * get_num_groups(0) + get_group_id(0)] = own[lid];
}

// One group for each digit finds how many keys with that digit lie before each tile.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void find_starts(global const int *restrict counts, global int *restrict starts, global int *totals, int tiles)
{
    local int sums[2 * GROUP];
    const int share = (tiles + GROUP - 1) / GROUP;
    const int row = get_group_id(0) * tiles;
    const int first = row + get_local_id(0) * share;
    const int end = min(first + share, row + tiles);

    int own = 0;
    for (int i = first; i < end; i++)
        own += counts[i];
    int start = sum_before(own, sums);
    for (int i = first; i < end; i++) {
        starts[i] = start;
        start += counts[i];
    }
    if (get_local_id(0) == GROUP - 1)
        totals[get_group_id(0)] = start;
}

// Turns the counts of each digit and work-item into the index of its first such key.
void scan_counters(local int *counters, local int *sums)
{
    const int first = get_local_id(0) * ITEMS;
    int own = 0;
    for (int step = 0; step < ITEMS; step++)
        own += counters[SPREAD(first + step)];
    int place = sum_before(own, sums);
    for (int step = 0; step < ITEMS; step++) {
        const int count = counters[SPREAD(first + step)];
        counters[SPREAD(first + step)] = place;
        place += count;
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scatter(global const uint *keys, global const int *starts, global const int *totals,
             global uint *sorted, int shift, int n)
{
    local uint tile[SPREAD(TILE)];
    local int counters[SPREAD(TILE)]; // by digit, then by work-item
    local int sums[2 * GROUP];
    local int moves[DIGITS]; // offset from an index in the sorted tile to the index in `sorted`
    const int lid = get_local_id(0);
    const int first = get_group_id(0) * TILE;

    // The padding sorts to the end of the tile, where it is not written out.
    for (int step = 0; step < ITEMS; step++) {
        const int i = step * GROUP + lid;
        tile[SPREAD(i)] = first + i < n ? keys[first + i] : UINT_MAX;
        counters[SPREAD(i)] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint run[ITEMS];
    int rank[ITEMS]; // among this work-item's keys with the same digit
    for (int step = 0; step < ITEMS; step++) {
        run[step] = tile[SPREAD(lid * ITEMS + step)];
        rank[step] = counters[SPREAD(DIGIT(run[step]) * GROUP + lid)]++;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    scan_counters(counters, sums);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = 0; step < ITEMS; step++) {
        const int place = counters[SPREAD(DIGIT(run[step]) * GROUP + lid)] + rank[step];
        tile[SPREAD(place)] = run[step];
    }
    if (lid < DIGITS) {
        int start = starts[lid * get_num_groups(0) + get_group_id(0)];
        for (int digit = 0; digit < DIGITS; digit++)
            start += digit < lid ? totals[digit] : 0;
        moves[lid] = start - counters[SPREAD(lid * GROUP)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = 0; step < ITEMS; step++) {
        const int i = step * GROUP + lid;
        const uint key = tile[SPREAD(i)];
        if (first + i < n)
            sorted[moves[DIGIT(key)] + i] = key;
    }
}
