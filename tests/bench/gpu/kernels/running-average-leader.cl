// The first work-item loads both halos.
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void running_average(__global const float *in, __global float *out, __local float *tile, int n)
{
    int g = get_global_id(0), l = get_local_id(0), size = get_local_size(0);
    tile[l + RADIUS] = in[min(g, n - 1)];
    if (l == 0) {
        for (int k = 0; k < RADIUS; k++) {
            tile[k] = in[max(g - RADIUS + k, 0)];
            tile[size + RADIUS + k] = in[min(g + size + k, n - 1)];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (g >= n) return;
    float total = 0;
    for (int k = 0; k < 2 * RADIUS + 1; k++) total += tile[l + k];
    out[g] = total / (2.0 * RADIUS + 1);
}

__kernel void shift(__global float *history)
{
    __local float copy[ROW];
    int l = get_local_id(0);
    copy[l] = history[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (l > 0) history[get_global_id(0) - 1] = copy[l];
}
