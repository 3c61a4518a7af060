// Each work-item adds many elements on its own; a tree then adds up the group.
#define GROUP 256
#define ITEMS_X 32

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(global const int *in, global int *sum, int n)
{
    local int partial[GROUP];
    const int lid = get_local_id(0);
    const int first = get_group_id(0) * GROUP * ITEMS_X + lid;

    int own = 0;
    for (int step = 0; step < ITEMS_X; step++) {
        const int i = first + step * GROUP;
        if (i < n)
            own += in[i];
    }
    partial[lid] = own;

    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < stride)
            partial[lid] += partial[lid + stride];
    }

    if (lid == 0)
        atomic_add(sum, partial[0]);
}
