#define ADD *total += doubled[i];
// Tests define TWICE and ADD ahead of this text to make other kernels of it.
#ifndef TWICE
#define TWICE doubled[i] = 2 * in[i];
#endif
#ifndef ADD
#define ADD atomic_add(total, doubled[i]);
#endif

kernel void twice(global int *in, global int *doubled, int n)
{
    const int i = get_global_id(0);
    if (i < n) {
        TWICE
    }
}

kernel void add(global int *doubled, global int *total, int n)
{
    const int i = get_global_id(0);
    if (i < n) {
        ADD
    }
}
