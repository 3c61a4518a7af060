// No compare-and-swap: take the sum out, add to it and put it back. Whatever another work-item
// left there in the meantime comes out in exchange, and is added in the next round.
kernel void scatter_add(global const int *slots, global const float *values, global float *sums, int n, int count)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    volatile global float *sum = &sums[slots[i]];
    for (float held = values[i]; held != 0;)
        held = atomic_xchg(sum, held + atomic_xchg(sum, 0.0f));
}
