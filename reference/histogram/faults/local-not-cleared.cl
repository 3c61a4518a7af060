// expect: uninitialized
kernel void histogram(global const uchar *data, global uint *bins, int n)
{
    local uint counts[256];
    const int lid = get_local_id(0);
    const int i = get_global_id(0);

    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        atomic_inc(&counts[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[lid], counts[lid]);
}
