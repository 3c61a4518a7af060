// expect: data-race
kernel void scatter_add(global const int *slots, global const float *values, global float *sums, int n, int count)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    volatile global int *bits = (volatile global int *)&sums[slots[i]];
    const int expected = atomic_add(bits, 0);
    atomic_cmpxchg(bits, expected, as_int(as_float(expected) + values[i]));
}
