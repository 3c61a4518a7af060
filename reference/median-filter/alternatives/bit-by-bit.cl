// No sorting: the median is the largest value with at most half the window below it.
#define SIDE (2 * RADIUS + 1)
#define WINDOW (SIDE * SIDE)

kernel void median_filter(global const uchar *in, global uchar *out, int rows, int cols)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;

    int window[WINDOW];
#pragma unroll
    for (int i = 0; i < WINDOW; i++)
        window[i] = in[clamp(row + i / SIDE - RADIUS, 0, rows - 1) * cols + clamp(col + i % SIDE - RADIUS, 0, cols - 1)];

    int median = 0;
    for (int bit = 128; bit > 0; bit /= 2) {
        int below = 0;
#pragma unroll
        for (int i = 0; i < WINDOW; i++)
            below += window[i] < median + bit;
        if (below <= WINDOW / 2)
            median += bit;
    }
    out[row * cols + col] = median;
}
