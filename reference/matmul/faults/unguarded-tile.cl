// expect: out-of-bounds
// The last tile of a reaches past the end of its rows.
#define TILE 16

kernel void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int col = get_global_id(0);
    const int row = get_global_id(1);

    float sum = 0;
    for (int first = 0; first < k; first += TILE) {
        a_tile[y][x] = row < m ? a[row * k + first + x] : 0;
        b_tile[y][x] = col < n && first + y < k ? b[(first + y) * n + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
