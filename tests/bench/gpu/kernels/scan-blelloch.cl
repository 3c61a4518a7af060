// A work-efficient scan of each tile without padding, and one work-item for the tiles' totals.
__kernel void scan_tiles(__global const int *in, __global int *out, __global int *totals, int n)
{
    __local int s[2 * WG];
    int l = get_local_id(0), base = get_group_id(0) * 2 * WG;
    s[2 * l] = base + 2 * l < n ? in[base + 2 * l] : 0;
    s[2 * l + 1] = base + 2 * l + 1 < n ? in[base + 2 * l + 1] : 0;
    for (int d = 1; d <= WG; d *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int k = (l + 1) * 2 * d - 1;
        if (k < 2 * WG) s[k] += s[k - d];
    }
    for (int d = WG / 2; d > 0; d /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int k = (l + 1) * 2 * d - 1;
        if (k + d < 2 * WG) s[k + d] += s[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (base + 2 * l < n) out[base + 2 * l] = s[2 * l];
    if (base + 2 * l + 1 < n) out[base + 2 * l + 1] = s[2 * l + 1];
    if (l == 0) totals[get_group_id(0)] = s[2 * WG - 1];
}

__kernel void scan_totals(__global int *totals, int tiles)
{
    for (int t = 1; t < tiles; t++) totals[t] += totals[t - 1];
}

__kernel void add_totals(__global int *out, __global const int *totals, int n)
{
    size_t i = get_global_id(0);
    if (i < n && i >= 2 * WG) out[i] += totals[i / (2 * WG) - 1];
}
