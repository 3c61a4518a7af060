// A binary search for the median's value, over a tile.
kernel __attribute__((reqd_work_group_size(WX, WY, 1)))
void median_filter(global const uchar *in, global uchar *out, int rows, int cols)
{
    local uchar tile[WY + 4][WX + 4];
    int lx = get_local_id(0), ly = get_local_id(1);
    for (int j = ly; j < WY + 4; j += WY)
        for (int i = lx; i < WX + 4; i += WX)
            tile[j][i] = in[clamp((int)get_group_id(1) * WY + j - 2, 0, rows - 1) * cols + clamp((int)get_group_id(0) * WX + i - 2, 0, cols - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int low = 0, high = 255;
    while (low < high) {
        int middle = (low + high) / 2, count = 0;
        for (int j = 0; j < 5; j++)
            for (int i = 0; i < 5; i++)
                if (tile[ly + j][lx + i] <= middle) count++;
        if (count >= 13) high = middle; else low = middle + 1;
    }
    if (get_global_id(0) < cols && get_global_id(1) < rows)
        out[get_global_id(1) * cols + get_global_id(0)] = low;
}
