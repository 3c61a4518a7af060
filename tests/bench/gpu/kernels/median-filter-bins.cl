// A histogram of the window for each work-item.
__kernel __attribute__((reqd_work_group_size(WX, WY, 1)))
void median_filter(__global const uchar *in, __global uchar *out, int rows, int cols)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= cols || y >= rows) return;
    BIN hist[256];
    for (int v = 0; v < 256; v++) hist[v] = 0;
    for (int j = y - RADIUS; j <= y + RADIUS; j++)
        for (int i = x - RADIUS; i <= x + RADIUS; i++)
            hist[in[min(max(j, 0), rows - 1) * cols + min(max(i, 0), cols - 1)]]++;
    int seen = 0, v = -1;
    while (seen < 13) seen += hist[++v];
    out[y * cols + x] = v;
}
