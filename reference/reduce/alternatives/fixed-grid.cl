// A fixed-size grid stores one partial sum per group. One more group adds those up.
kernel void sum_by_group(global const int *in, global int *sums, local int *partial, int n)
{
    const int lid = get_local_id(0);

    partial[lid] = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        partial[lid] += in[i];
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < stride)
            partial[lid] += partial[lid + stride];
    }
    if (lid == 0)
        sums[get_group_id(0)] = partial[0];
}
