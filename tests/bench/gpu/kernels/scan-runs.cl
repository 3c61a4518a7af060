// Each work-item scans a run. One group scans the runs' totals, a tile at a time.
kernel void total_runs(global const int *in, global int *totals, int runs, int n)
{
    size_t r = get_global_id(0);
    if (r >= runs) return;
    totals[r] = 0;
    for (size_t i = r * RUN; i < (r + 1) * RUN && i < n; i++) totals[r] += in[i];
}

kernel void scan_totals(global int *totals, int runs)
{
    local int a[2][WG];
    int l = get_local_id(0), carry = 0;
    for (int base = 0; base < runs; base += WG) {
        int side = 0;
        a[0][l] = base + l < runs ? totals[base + l] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 1; d < WG; d *= 2) {
            a[1 - side][l] = a[side][l] + (l >= d ? a[side][l - d] : 0);
            side = 1 - side;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (base + l < runs) totals[base + l] = carry + a[side][l];
        carry += a[side][WG - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void scan_runs(global const int *in, global const int *totals, global int *out, int runs, int n)
{
    size_t r = get_global_id(0);
    if (r >= runs) return;
    int sum = r ? totals[r - 1] : 0;
    for (size_t i = r * RUN; i < (r + 1) * RUN && i < n; i++) out[i] = sum += in[i];
}
