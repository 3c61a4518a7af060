// expect: barrier-divergence
kernel void running_average(global const float *in, global float *out, local float *tile, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0;
    for (int j = i - RADIUS; j <= i + RADIUS; j++)
        sum += in[clamp(j, 0, n - 1)];
    out[i] = sum / (2 * RADIUS + 1);
}

kernel void shift(global float *history)
{
    const int id = get_local_id(0);
    if (id < 127) {
        const float next = history[get_global_id(0) + 1];
        barrier(CLK_GLOBAL_MEM_FENCE);
        history[get_global_id(0)] = next;
    }
}
