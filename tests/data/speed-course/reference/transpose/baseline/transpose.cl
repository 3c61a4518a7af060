// One work-item of each group transposes its whole tile.
kernel void transpose(global const float *in, global float *out, int n)
{
    if (get_local_id(0) > 0 || get_local_id(1) > 0)
        return;
    for (int y = get_global_id(1); y < get_global_id(1) + TILE; y++) {
        for (int x = get_global_id(0); x < get_global_id(0) + TILE; x++)
            out[x * n + y] = in[y * n + x];
    }
}
