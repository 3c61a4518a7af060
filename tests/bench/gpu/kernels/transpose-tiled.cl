#define ITEMS_Y (TILE / HIGH)

kernel __attribute__((reqd_work_group_size(TILE, HIGH, 1)))
void transpose(global const float *in, global float *out, int rows, int cols)
{
    local float tile[TILE][TILE + PAD];
    const int x = get_local_id(0);
    const int left = get_group_id(0) * TILE;
    const int top = get_group_id(1) * TILE;
    for (int y = get_local_id(1); y < TILE; y += HIGH) {
        if (top + y < rows && left + x < cols)
            tile[y][x] = in[(top + y) * cols + left + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < TILE; y += HIGH) {
        if (left + y < cols && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
    }
}
