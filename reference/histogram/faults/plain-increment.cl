// expect: data-race
kernel void histogram(global const uchar *data, global uint *bins, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        bins[data[i]] += 1;
}
