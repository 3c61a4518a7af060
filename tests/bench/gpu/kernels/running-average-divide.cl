// Divides each term.
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void running_average(__global const float *in, __global float *out, __local float *tile, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        REAL mean = 0.0;
        for (int k = -RADIUS; k <= RADIUS; k++) {
            int j = i + k;
            if (j < 0) j = 0;
            if (j > n - 1) j = n - 1;
            mean += in[j] / (REAL)(2.0 * RADIUS + 1.0);
        }
        out[i] = mean;
    }
}

__kernel void shift(__global float *history)
{
    size_t i = get_global_id(0);
    float v = history[get_local_id(0) == ROW - 1 ? i : i + 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    history[i] = v;
}
