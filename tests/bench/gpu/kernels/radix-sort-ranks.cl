// A work-item finds its key's rank by counting the earlier keys of its group with the same digit.
#define DIGITS (1 << BITS)
kernel void count(global const uint *keys, global int *table, int shift, int n)
{
    local int h[DIGITS];
    for (int d = get_local_id(0); d < DIGITS; d += WG) h[d] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < n) atomic_inc(&h[(keys[get_global_id(0)] >> shift) & (DIGITS - 1)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = get_local_id(0); d < DIGITS; d += WG) table[get_group_id(0) * DIGITS + d] = h[d];
}

// One work-item for each digit.
kernel void offsets(global int *table, global int *totals, int groups)
{
    int d = get_global_id(0), sum = 0;
    for (int g = 0; g < groups; g++) {
        int v = table[g * DIGITS + d];
        table[g * DIGITS + d] = sum;
        sum += v;
    }
    totals[d] = sum;
}

kernel void starts(global int *totals)
{
    int sum = 0;
    for (int d = 0; d < DIGITS; d++) { int v = totals[d]; totals[d] = sum; sum += v; }
}

kernel void move(global const uint *keys, global const int *table, global const int *totals, global uint *dst, int shift, int n)
{
    local int digits[WG];
    size_t i = get_global_id(0), l = get_local_id(0);
    uint key = i < n ? keys[i] : 0;
    int digit = digits[l] = (key >> shift) & (DIGITS - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    int rank = 0;
    for (size_t k = 0; k < l; k++) rank += digits[k] == digit;
    if (i < n) dst[totals[digit] + table[get_group_id(0) * DIGITS + digit] + rank] = key;
}
