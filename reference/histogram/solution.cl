// Each group counts a large range of the data in local memory, and adds that to the total once.
// It keeps one histogram in each bank, so the work-items of a warp have no bank conflicts.
#define BINS 256
#define BANKS 32
#define GROUP 1024
#define ITEMS_X 1024

void count_word(local uint *own, uint word)
{
    for (int shift = 0; shift < 32; shift += 8)
        atomic_add(&own[(word >> shift & 255) * BANKS], 1);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(global const uchar *data, global uint *bins, int n)
{
    local uint counts[BINS * BANKS];
    const int lid = get_local_id(0);
    local uint *own = &counts[lid % BANKS];

    for (int i = lid; i < BINS * BANKS; i += GROUP)
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Neighbouring work-items read neighbouring runs of 16 bytes.
    const int first = get_group_id(0) * GROUP * ITEMS_X;
    const int end = min(first + GROUP * ITEMS_X, n);
    int i = first + 16 * lid;
#pragma unroll 4
    for (; i + 15 < end; i += 16 * GROUP) {
        const uint4 words = *(global const uint4 *)&data[i];
        count_word(own, words.x);
        count_word(own, words.y);
        count_word(own, words.z);
        count_word(own, words.w);
    }
    for (; i < end; i++)
        atomic_inc(&own[data[i] * BANKS]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < BINS) {
        uint total = 0;
        for (int bank = 0; bank < BANKS; bank++)
            total += counts[lid * BANKS + (lid + bank) % BANKS];
        atomic_add(&bins[lid], total);
    }
}
