// expect: wrong-output
kernel void scatter_add(global const int *slots, global const float *values, global float *sums, int n, int count)
{
    const int i = get_global_id(0);
    if (i < n)
        atomic_add((volatile global int *)&sums[slots[i]], as_int(values[i]));
}
