// One bit in each pass, one key for each work-item, and a doubling scan in each group.
__kernel void count(__global const uint *keys, __global int *zeros, int bit, int n)
{
    __local int total;
    if (get_local_id(0) == 0) total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t i = get_global_id(0);
    if (i < n && ((keys[i] >> bit) & 1) == 0) atomic_inc(&total);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) zeros[get_group_id(0)] = total;
}

int scan_group(__local int *s, int v)
{
    int l = get_local_id(0);
    s[l] = v;
    for (int d = 1; d < WG; d <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int add = l >= d ? s[l - d] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        s[l] += add;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return s[l] - v;
}

__kernel void offsets(__global int *zeros, int groups)
{
    __local int s[WG];
    int carry = 0;
    for (int base = 0; base < groups; base += WG) {
        int i = base + get_local_id(0);
        int before = scan_group(s, i < groups ? zeros[i] : 0);
        if (i < groups) zeros[i] = carry + before;
        carry += s[WG - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) zeros[groups] = carry;
}

__kernel void split(__global const uint *keys, __global const int *zeros, __global uint *dst, int bit, int n)
{
    __local int s[WG];
    int i = get_global_id(0);
    uint key = i < n ? keys[i] : ~0u;
    int is_zero = !((key >> bit) & 1);
    int before = zeros[get_group_id(0)] + scan_group(s, is_zero);
    if (i < n) dst[is_zero ? before : zeros[get_num_groups(0)] + i - before] = key;
}
