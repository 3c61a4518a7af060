// A first launch transposes `a`, so that the second reads both matrices along rows.
kernel void transpose(global const float *a, global float *turned, int m, int k)
{
    const int row = get_global_id(0);
    const int i = get_global_id(1);
    if (row < m && i < k)
        turned[i * m + row] = a[row * k + i];
}

kernel void multiply(global const float *turned, global const float *b, global float *c, int m, int n, int k)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= m || col >= n)
        return;
    float sum = 0;
    for (int i = k - 1; i >= 0; i--)
        sum = fma(turned[i * m + row], b[i * n + col], sum);
    c[row * n + col] = sum;
}
