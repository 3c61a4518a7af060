// Fills the tile with a loop, and adds in double.
kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void running_average(global const float *in, global float *out, local float *tile, int n)
{
    size_t size = get_local_size(0), l = get_local_id(0);
    long left = (long)(get_group_id(0) * size) - RADIUS;
    for (size_t k = l; k < size + 2 * RADIUS; k += size)
        tile[k] = in[clamp(left + (long)k, 0L, (long)n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    double sum = 0.0;
    for (size_t k = l; k <= l + 2 * RADIUS; k++) sum += tile[k];
    if (get_global_id(0) < n) out[get_global_id(0)] = sum * (1.0 / (2 * RADIUS + 1));
}

// One element in each step.
kernel void shift(global float *history)
{
    for (int k = 0; k < ROW - 1; k++) {
        if (get_local_id(0) == k) history[get_global_id(0)] = history[get_global_id(0) + 1];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
