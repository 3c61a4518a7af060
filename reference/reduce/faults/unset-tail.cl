// expect: uninitialized
// Work-items past the end leave their elements of local memory uninitialized.
kernel void reduce(global const int *in, global int *sum, int n)
{
    local int partial[256];
    const int lid = get_local_id(0);
    const int i = get_global_id(0);

    if (i < n)
        partial[lid] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = 128; stride > 0; stride /= 2) {
        if (lid < stride)
            partial[lid] += partial[lid + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        atomic_add(sum, partial[0]);
}
