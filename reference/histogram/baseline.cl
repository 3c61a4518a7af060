kernel void histogram(global const uchar *data, global uint *bins, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        atomic_inc(&bins[data[i]]);
}
