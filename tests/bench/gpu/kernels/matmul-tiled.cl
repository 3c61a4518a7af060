// Tiles in local memory, and ITEMS_X by ITEMS_Y sums for each work-item.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    local float a_tile[TILE * ITEMS_Y][TILE];
    local float b_tile[TILE][TILE * ITEMS_X];
    const int x = get_local_id(SWAPPED);
    const int y = get_local_id(!SWAPPED);
    const int left = get_group_id(0) * TILE * ITEMS_X + x;
    const int top = get_group_id(1) * TILE * ITEMS_Y + y;
    float sums[ITEMS_Y][ITEMS_X] = {{0}};
    for (int first = 0; first < k; first += TILE) {
        for (int r = 0; r < ITEMS_Y; r++) {
            const int row = top + r * TILE;
            a_tile[y + r * TILE][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
        }
        for (int s = 0; s < ITEMS_X; s++) {
            const int col = left + s * TILE;
            b_tile[y][x + s * TILE] = col < n && first + y < k ? b[(first + y) * n + col] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++) {
            for (int r = 0; r < ITEMS_Y; r++) {
                for (int s = 0; s < ITEMS_X; s++)
                    sums[r][s] += a_tile[y + r * TILE][i] * b_tile[i][x + s * TILE];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < ITEMS_Y; r++) {
        for (int s = 0; s < ITEMS_X; s++) {
            if (top + r * TILE < m && left + s * TILE < n)
                c[(top + r * TILE) * n + left + s * TILE] = sums[r][s];
        }
    }
}
