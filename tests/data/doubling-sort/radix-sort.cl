// A first attempt at radix-sort: one bit per pass, and a launch for each step of the scan.
kernel void flag_zeros(global const uint *keys, global int *flags, int bit, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        flags[i] = ~keys[i] >> bit & 1;
}

kernel void add_earlier(global const int *from, global int *to, int distance, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

kernel void move(global const uint *keys, global const int *zeros, global uint *sorted, int bit, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        sorted[keys[i] >> bit & 1 ? zeros[n - 1] + i - zeros[i] : zeros[i] - 1] = keys[i];
}
