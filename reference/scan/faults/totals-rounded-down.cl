// expect: out-of-bounds
kernel void sum_tiles(global const int *in, global int *totals, int n)
{
    const int tile = get_global_id(0);
    if (tile * 256 >= n)
        return;
    totals[tile] = 0;
    for (int i = tile * 256; i < min(tile * 256 + 256, n); i++)
        totals[tile] += in[i];
}

kernel void finish(global const int *in, global const int *totals, global int *out, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    out[i] = 0;
    for (int tile = 0; tile < i / 256; tile++)
        out[i] += totals[tile];
    for (int j = i / 256 * 256; j <= i; j++)
        out[i] += in[j];
}
