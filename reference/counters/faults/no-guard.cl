// expect: out-of-bounds
kernel void counters(global const int *amounts, global int *counts, int n)
{
    const int i = get_global_id(0);
    atomic_add(&counts[i % 10], amounts[i]);
}
