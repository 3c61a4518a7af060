// expect: wrong-output
kernel void scan(global const int *in, global int *out, int n)
{
    const int i = get_global_id(0);
    if (i >= n)
        return;
    int sum = 0;
    for (int j = i - get_local_id(0); j <= i; j++)
        sum += in[j];
    out[i] = sum;
}
