// expect: data-race
kernel void counters(global const int *amounts, global int *counts, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        atomic_xchg(&counts[i % 10], atomic_add(&counts[i % 10], 0) + amounts[i]);
}
