kernel void reduce(global const int *in, global int *sum, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        atomic_add(sum, in[i]);
}
