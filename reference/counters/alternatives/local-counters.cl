// Each group has ten counters of its own in local memory.
#define ITEMS_X 16

kernel void counters(global const int *amounts, global int *counts, int n)
{
    local int own[10];
    const int lid = get_local_id(0);

    if (lid < 10)
        own[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_add(&own[i % 10], amounts[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < 10)
        atomic_add(&counts[lid], own[lid]);
}
