// Among any 14 of 25 values, neither the minimum nor the maximum is needed to find the median. So
// drop both, take in one more value, and repeat. Every index is a constant once the loops are
// unrolled, and at most 14 values are live, so they all stay in registers.
#define SIDE (2 * RADIUS + 1)
#define WINDOW (SIDE * SIDE)
#define KEPT (WINDOW / 2 + 2)
#define PIXEL(i) in[clamp(row + (i) / SIDE - RADIUS, 0, rows - 1) * cols + clamp(col + (i) % SIDE - RADIUS, 0, cols - 1)]

void order(int *low, int *high)
{
    const int least = min(*low, *high);
    *high = max(*low, *high);
    *low = least;
}

kernel __attribute__((reqd_work_group_size(32, 8, 1)))
void median_filter(global const uchar *in, global uchar *out, int rows, int cols)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;

    int kept[KEPT];
#pragma unroll
    for (int i = 0; i < KEPT; i++)
        kept[i] = PIXEL(i);

#pragma unroll
    for (int first = 0; first < KEPT - 2; first++) {
        // Order pairs, so that the minimum is in the lower half and the maximum in the upper.
        const int count = KEPT - first;
#pragma unroll
        for (int i = 0; i < KEPT / 2; i++) {
            if (i < count / 2)
                order(&kept[first + i], &kept[KEPT - 1 - i]);
        }
#pragma unroll
        for (int i = 1; i < KEPT / 2; i++) {
            if (i < (count + 1) / 2) {
                order(&kept[first], &kept[first + i]);
                order(&kept[KEPT - 1 - i], &kept[KEPT - 1]);
            }
        }
        if (KEPT + first < WINDOW)
            kept[KEPT - 1] = PIXEL(KEPT + first);
    }
    out[row * cols + col] = kept[KEPT - 2];
}
