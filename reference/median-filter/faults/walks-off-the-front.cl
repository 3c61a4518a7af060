// expect: out-of-bounds
#define SIDE (2 * RADIUS + 1)
#define WINDOW (SIDE * SIDE)

kernel void median_filter(global const uchar *in, global uchar *out, int rows, int cols)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;

    int sorted[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
        const int r = clamp(row + i / SIDE - RADIUS, 0, rows - 1);
        const int c = clamp(col + i % SIDE - RADIUS, 0, cols - 1);
        const int pixel = in[r * cols + c];
        int place = i;
        for (; sorted[place - 1] > pixel && place > 0; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = pixel;
    }
    out[row * cols + col] = sorted[WINDOW / 2];
}
