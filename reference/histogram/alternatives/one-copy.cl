// Each group counts a large range of the data in local memory, and adds that to the total once.
#define BINS 256
#define GROUP BINS // so that each work-item clears one bin and adds one
#define ITEMS_X 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(global const uchar *data, global uint *bins, int n)
{
    local uint counts[BINS];
    const int lid = get_local_id(0);

    counts[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Neighbouring work-items read neighbouring runs of four bytes.
    const int first = get_group_id(0) * GROUP * ITEMS_X;
    const int end = min(first + GROUP * ITEMS_X, n);
    int i = first + 4 * lid;
    for (; i + 3 < end; i += 4 * GROUP) {
        const uchar4 bytes = *(global const uchar4 *)&data[i];
        atomic_inc(&counts[bytes.x]);
        atomic_inc(&counts[bytes.y]);
        atomic_inc(&counts[bytes.z]);
        atomic_inc(&counts[bytes.w]);
    }
    for (; i < end; i++)
        atomic_inc(&counts[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_add(&bins[lid], counts[lid]);
}
