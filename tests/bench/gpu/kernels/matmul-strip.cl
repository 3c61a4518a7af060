// Only `a` goes through local memory. Each work-item computes a column of ITEMS_Y elements.
kernel __attribute__((reqd_work_group_size(WIDE, 1, 1)))
void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    local float strip[DEPTH][ITEMS_Y];
    const int col = min((int)get_global_id(0), n - 1);
    const int top = get_global_id(1) * ITEMS_Y;
    float sums[ITEMS_Y] = {0};
    for (int first = 0; first < k; first += DEPTH) {
        for (int i = get_local_id(0); i < DEPTH * ITEMS_Y; i += WIDE) {
            const int r = i / DEPTH, d = i % DEPTH;
            strip[d][r] = top + r < m && first + d < k ? a[(top + r) * k + first + d] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 0; d < DEPTH; d++) {
            const float right = b[min(first + d, k - 1) * n + col];
            for (int r = 0; r < ITEMS_Y; r++)
                sums[r] += strip[d][r] * right;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < ITEMS_Y; r++) {
        if (top + r < m && get_global_id(0) < n)
            c[(top + r) * n + col] = sums[r];
    }
}
