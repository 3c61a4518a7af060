// expect: data-race
// Assumes that the last 32 work-items run in lockstep.
kernel void reduce(global const int *in, global int *sum, int n)
{
    local int partial[256];
    const int lid = get_local_id(0);
    const int i = get_global_id(0);

    partial[lid] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = 128; stride > 0; stride /= 2) {
        if (lid < stride)
            partial[lid] += partial[lid + stride];
        if (stride > 32)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        atomic_add(sum, partial[0]);
}
