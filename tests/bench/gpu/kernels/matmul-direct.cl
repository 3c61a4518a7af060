// No local memory. If SWAPPED, which needs a square group, neighbours take rows, not columns.
kernel __attribute__((reqd_work_group_size(WIDE, HIGH, 1)))
void matmul(global const float *a, global const float *b, global float *c, int m, int n, int k)
{
    const int col = get_group_id(0) * WIDE + get_local_id(SWAPPED);
    const int top = (get_group_id(1) * HIGH + get_local_id(!SWAPPED)) * ITEMS_Y;
    if (col >= n)
        return;
    float sums[ITEMS_Y] = {0};
    for (int i = 0; i < k; i++) {
        for (int r = 0; r < ITEMS_Y; r++)
            sums[r] += a[min(top + r, m - 1) * k + i] * b[i * n + col];
    }
    for (int r = 0; r < ITEMS_Y; r++) {
        if (top + r < m)
            c[(top + r) * n + col] = sums[r];
    }
}
