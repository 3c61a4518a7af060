// expect: out-of-bounds
kernel void running_average(global const float *in, global float *out, local float *tile, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0;
    for (int j = i - RADIUS; j <= i + RADIUS; j++)
        sum += in[j];
    out[i] = sum / (2 * RADIUS + 1);
}

kernel void shift(global float *history)
{
    global float *row = &history[get_group_id(0) * ROW];
    for (int i = 0; i < ROW - 1 && get_local_id(0) == 0; i++)
        row[i] = row[i + 1];
}
