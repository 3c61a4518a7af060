// expect: uninitialized
#define SIDE (2 * RADIUS + 1)
#define TILE 32
#define ITEMS_Y 8
#define GROUP_ROWS (TILE / ITEMS_Y)
#define PADDED (TILE + 2 * RADIUS)

kernel __attribute__((reqd_work_group_size(TILE, GROUP_ROWS, 1)))
void convolve(global const float *in, constant float *filter, global float *out, int rows, int cols)
{
    local float tile[PADDED][PADDED];
    const int x = get_local_id(0);
    const int first_col = get_group_id(0) * TILE;
    const int first_row = get_group_id(1) * TILE;

    for (int i = get_local_id(1) * TILE + x; i < PADDED * PADDED; i += TILE * GROUP_ROWS) {
        const int r = first_row + i / PADDED - RADIUS;
        const int c = first_col + i % PADDED - RADIUS;
        if (r >= 0 && r < rows && c >= 0 && c < cols)
            tile[i / PADDED][i % PADDED] = in[r * cols + c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int top = get_local_id(1) * ITEMS_Y;
    float sums[ITEMS_Y] = {0};
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) {
            for (int y = 0; y < ITEMS_Y; y++)
                sums[y] += filter[i * SIDE + j] * tile[top + y + i][x + j];
        }
    }
    for (int y = 0; y < ITEMS_Y; y++) {
        if (first_row + top + y < rows && first_col + x < cols)
            out[(first_row + top + y) * cols + first_col + x] = sums[y];
    }
}
