void add_float(volatile global float *sum, float value)
{
    volatile global int *bits = (volatile global int *)sum;
    int seen = *bits;
    int expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + value));
    } while (seen != expected);
}

kernel void scatter_add(global const int *slots, global const float *values, global float *sums, int n, int count)
{
    const int i = get_global_id(0);
    if (i < n)
        add_float(&sums[slots[i]], values[i]);
}
