// Each group computes a 64 x 64 block of c from tiles in local memory, and each work-item a
// 4 x 4 block of that in registers.
#define GROUP 16
#define ITEMS_X 4
#define ITEMS_Y 4
#define BLOCK (GROUP * 4)
#define DEPTH GROUP // of a tile, along k

kernel __attribute__((reqd_work_group_size(GROUP, GROUP, 1)))
void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    // Both tiles run along k first, so a work-item's four values are contiguous in each.
    local float a_tile[DEPTH][BLOCK + 4] __attribute__((aligned(16)));
    local float b_tile[DEPTH][BLOCK] __attribute__((aligned(16)));
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int first_col = get_group_id(0) * BLOCK;
    const int first_row = get_group_id(1) * BLOCK;

    float4 sums[ITEMS_Y] = {0, 0, 0, 0};
    for (int first = 0; first < k; first += DEPTH) {
        for (int part = 0; part < BLOCK; part += GROUP) {
            const int row = first_row + part + y;
            const int col = first_col + part + x;
            a_tile[x][part + y] = row < m && first + x < k ? a[row * k + first + x] : 0;
            b_tile[y][part + x] = col < n && first + y < k ? b[(first + y) * n + col] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = 0; i < DEPTH; i++) {
            const float4 left = *(local float4 *)&a_tile[i][4 * y];
            const float4 right = *(local float4 *)&b_tile[i][4 * x];
            sums[0] += left.x * right;
            sums[1] += left.y * right;
            sums[2] += left.z * right;
            sums[3] += left.w * right;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int r = 0; r < ITEMS_Y; r++) {
        const float values[ITEMS_X] = {sums[r].x, sums[r].y, sums[r].z, sums[r].w};
        const int row = first_row + 4 * y + r;
        for (int j = 0; j < ITEMS_X; j++) {
            const int col = first_col + 4 * x + j;
            if (row < m && col < n)
                c[row * n + col] = values[j];
        }
    }
}
