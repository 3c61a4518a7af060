// Each row of the tile is rotated by SKEW elements more than the previous row, instead of padding.
#define ITEMS_Y (TILE / HIGH)

kernel __attribute__((reqd_work_group_size(TILE, HIGH, 1)))
void transpose(global const float *in, global float *out, int rows, int cols)
{
    local float tile[TILE * TILE];
    const int x = get_local_id(0);
    const int left = get_group_id(0) * TILE;
    const int top = get_group_id(1) * TILE;
    for (int step = 0; step < ITEMS_Y; step++) {
        const int y = get_local_id(1) * ITEMS_Y + step;
        tile[y * TILE + (x + SKEW * y) % TILE] = in[min(top + y, rows - 1) * cols + min(left + x, cols - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 0; step < ITEMS_Y; step++) {
        const int y = get_local_id(1) * ITEMS_Y + step;
        if (left + y < cols && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x * TILE + (y + SKEW * x) % TILE];
    }
}
