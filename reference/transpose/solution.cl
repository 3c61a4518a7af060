// Each group transposes one tile in local memory, so that it reads and writes along rows.
#define TILE 64
#define GROUP_ROWS 8
#define ITEMS_Y (TILE / GROUP_ROWS)

kernel __attribute__((reqd_work_group_size(TILE, GROUP_ROWS, 1)))
void transpose(global const float *in, global float *out, int rows, int cols)
{
    local float tile[TILE][TILE + 1]; // the padding spreads a column over all banks
    const int x = get_local_id(0);
    const int first_col = get_group_id(0) * TILE;
    const int first_row = get_group_id(1) * TILE;

    for (int step = 0; step < ITEMS_Y; step++) {
        const int y = get_local_id(1) + step * GROUP_ROWS;
        if (first_row + y < rows && first_col + x < cols)
            tile[y][x] = in[(first_row + y) * cols + first_col + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = 0; step < ITEMS_Y; step++) {
        const int y = get_local_id(1) + step * GROUP_ROWS;
        if (first_col + y < cols && first_row + x < rows)
            out[(first_col + y) * rows + first_row + x] = tile[x][y];
    }
}
