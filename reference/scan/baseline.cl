// Each launch doubles the number of inputs that are summed in each element.
kernel void add_earlier(global const int *from, global int *to, int distance, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}
