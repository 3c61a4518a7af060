// Each group computes a 128 x 128 block of c from tiles in local memory, and each work-item 8 x 8
// of that in registers: two runs of four rows by two runs of four columns, half a block apart.
#define GROUP 16
#define ITEMS_X 8
#define ITEMS_Y 8
#define BLOCK (GROUP * 8)
#define HALF (BLOCK / 2)
#define DEPTH 8 // of a tile, along k

// Four neighbours in a row of a matrix, with zeros outside it.
float4 load_four(global const float *matrix, int row, int col, int rows, int cols)
{
    if (row >= rows || col >= cols)
        return 0;
    global const float *at = &matrix[row * cols + col];
    if (cols % 4 == 0)
        return *(global const float4 *)at;
    return (float4)(at[0], col + 1 < cols ? at[1] : 0, col + 2 < cols ? at[2] : 0, col + 3 < cols ? at[3] : 0);
}

void store_four(float4 values, global float *matrix, int row, int col, int rows, int cols)
{
    if (row >= rows || col >= cols)
        return;
    global float *at = &matrix[row * cols + col];
    if (cols % 4 == 0) {
        *(global float4 *)at = values;
        return;
    }
    for (int j = 0; j < min(4, cols - col); j++, values = values.yzwx)
        at[j] = values.x;
}

kernel __attribute__((reqd_work_group_size(GROUP, GROUP, 1)))
void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    // Both tiles run along k first, so a work-item's values are contiguous in each. There are
    // two of each (double buffering), so one barrier per step is enough.
    local float a_tile[2][DEPTH][BLOCK + 4] __attribute__((aligned(16)));
    local float b_tile[2][DEPTH][BLOCK] __attribute__((aligned(16)));
    const int x = 4 * get_local_id(0);
    const int y = 4 * get_local_id(1);
    const int first_col = get_group_id(0) * BLOCK;
    const int first_row = get_group_id(1) * BLOCK;

    // Each work-item fetches four values of each tile.
    const int slot = y * GROUP + x;
    const int a_row = slot / DEPTH, a_depth = slot % DEPTH;
    const int b_depth = slot / BLOCK, b_col = slot % BLOCK;
    float4 next_a = load_four(a, first_row + a_row, a_depth, m, k);
    float4 next_b = load_four(b, b_depth, first_col + b_col, k, n);

    float4 sums[ITEMS_Y][2] = {{0}};
    for (int first = 0, turn = 0; first < k; first += DEPTH, turn = 1 - turn) {
        for (int j = 0; j < 4; j++, next_a = next_a.yzwx)
            a_tile[turn][a_depth + j][a_row] = next_a.x;
        *(local float4 *)&b_tile[turn][b_depth][b_col] = next_b;
        barrier(CLK_LOCAL_MEM_FENCE);

        // Prefetch the next tiles while the current ones are multiplied.
        next_a = load_four(a, first_row + a_row, first + DEPTH + a_depth, m, k);
        next_b = load_four(b, first + DEPTH + b_depth, first_col + b_col, k, n);
#pragma unroll
        for (int i = 0; i < DEPTH; i++) {
            const float4 top = *(local float4 *)&a_tile[turn][i][y];
            const float4 bottom = *(local float4 *)&a_tile[turn][i][HALF + y];
            const float4 left = *(local float4 *)&b_tile[turn][i][x];
            const float4 right = *(local float4 *)&b_tile[turn][i][HALF + x];
            const float column[ITEMS_Y] = {top.x, top.y, top.z, top.w, bottom.x, bottom.y, bottom.z, bottom.w};
#pragma unroll
            for (int r = 0; r < ITEMS_Y; r++) {
                sums[r][0] += column[r] * left;
                sums[r][1] += column[r] * right;
            }
        }
    }

#pragma unroll
    for (int r = 0; r < ITEMS_Y; r++) {
        const int row = first_row + r / 4 * HALF + y + r % 4;
        store_four(sums[r][0], c, row, first_col + x, m, n);
        store_four(sums[r][1], c, row, first_col + HALF + x, m, n);
    }
}
