// Outer products in registers, straight from global memory.
kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    const int left = get_group_id(0) * 16 * ITEMS_X + get_local_id(0);
    const int top = get_global_id(1) * ITEMS_Y;
    float sums[ITEMS_Y][ITEMS_X] = {{0}};
    for (int i = 0; i < k; i++) {
        for (int r = 0; r < ITEMS_Y; r++) {
            for (int s = 0; s < ITEMS_X; s++)
                sums[r][s] += a[min(top + r, m - 1) * k + i] * b[i * n + min(left + 16 * s, n - 1)];
        }
    }
    for (int r = 0; r < ITEMS_Y; r++) {
        for (int s = 0; s < ITEMS_X; s++) {
            if (top + r < m && left + 16 * s < n)
                c[(top + r) * n + left + 16 * s] = sums[r][s];
        }
    }
}
