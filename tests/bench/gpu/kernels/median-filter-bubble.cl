__kernel __attribute__((reqd_work_group_size(WX, WY, 1)))
void median_filter(__global const uchar *in, __global uchar *out, int rows, int cols)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= cols || y >= rows) return;
    PIXEL w[25];
    int count = 0;
    for (int j = -RADIUS; j <= RADIUS; j++)
        for (int i = -RADIUS; i <= RADIUS; i++)
            w[count++] = in[clamp(y + j, 0, rows - 1) * cols + clamp(x + i, 0, cols - 1)];
    for (int a = 0; a < count - 1; a++)
        for (int b = 0; b < count - 1 - a; b++)
            if (w[b] > w[b + 1]) { PIXEL tmp = w[b]; w[b] = w[b + 1]; w[b + 1] = tmp; }
    out[y * cols + x] = w[count / 2];
}
