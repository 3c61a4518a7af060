// Each work-item computes a run of pixels, with a private copy of the filter.
#define K (2 * RADIUS + 1)
kernel __attribute__((reqd_work_group_size(WX, WY, 1)))
void convolve(global const float *in, global const float *filter, global float *out, int rows, int cols)
{
    float f[K * K];
    for (size_t k = 0; k < K * K; k++) f[k] = filter[k];
    int y = get_global_id(1);
    if (y >= rows) return;
    for (int x = get_global_id(0) * ITEMS_X, done = 0; done < ITEMS_X && x < cols; x++, done++) {
        float v = 0.0;
        for (int j = max(y - RADIUS, 0); j <= min(y + RADIUS, rows - 1); j++)
            for (int i = max(x - RADIUS, 0); i <= min(x + RADIUS, cols - 1); i++)
                v += in[j * cols + i] * f[(j - y + RADIUS) * K + (i - x + RADIUS)];
        out[y * cols + x] = v;
    }
}
