// expect: data-race
kernel void scan(global const int *in, global int *out, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        out[i] = in[i];
    for (int distance = 1; distance < n; distance *= 2) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        const int earlier = i >= distance && i < n ? out[i - distance] : 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (i < n)
            out[i] += earlier;
    }
}
