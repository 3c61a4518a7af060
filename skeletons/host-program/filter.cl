// filtered[i] is the weighted sum of the signal from i - radius to i + radius. Samples outside the
// signal count as 0.
kernel void filter(global const float *signal, global float *filtered, constant float *weights,
                   local float *tile, int n, int radius)
{
    const int group_size = get_local_size(0);
    const int local_index = get_local_id(0);
    const int tile_start = (int)get_group_id(0) * group_size - radius;
    for (int j = local_index; j < group_size + 2 * radius; j += group_size) {
        const int source = tile_start + j;
        tile[j] = source >= 0 && source < n ? signal[source] : 0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0.0f;
    for (int j = 0; j <= 2 * radius; j++)
        sum += weights[j] * tile[local_index + j];
    filtered[i] = sum;
}
