// Both inputs are needlessly staged through local memory.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    local float left[GROUP], right[GROUP];
    const int lid = get_local_id(0);
    const int i = get_global_id(0);
    left[lid] = i < n ? a[i] : 0;
    right[lid] = i < n ? b[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        c[i] = left[lid] + right[lid];
}
