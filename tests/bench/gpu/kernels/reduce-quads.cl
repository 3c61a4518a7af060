// Reads int4s. FINISH is 0 for a local atomic from each work-item, or 1 for a loop in the first.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(global const int *in, global int *sum, int n)
{
    local int partial[GROUP];
    const int lid = get_local_id(0);
    int4 quads = 0;
    for (int i = get_global_id(0); i < n / 4; i += get_global_size(0))
        quads += ((global const int4 *)in)[i];
    int own = quads.x + quads.y + quads.z + quads.w;
    if (get_global_id(0) < n % 4)
        own += in[n - 1 - get_global_id(0)];

    partial[lid] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (FINISH == 0 && lid > 0)
        atomic_add(&partial[0], own);
    for (int i = 1; FINISH == 1 && lid == 0 && i < GROUP; i++)
        own += partial[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid == 0)
        atomic_add(sum, FINISH ? own : partial[0]);
}
