__kernel __attribute__((reqd_work_group_size(WX, WY, 1)))
void convolve(__global const float *in, __constant float *filter, __global float *out, int rows, int cols)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x < cols && y < rows) {
        ACC acc = 0.0;
        for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            long yy = (long)y + dy, xx = (long)x + dx;
            if (yy < 0 || yy >= rows) continue;
            if (xx < 0 || xx >= cols) continue;
            acc += (ACC)in[yy * cols + xx] * filter[(dy + RADIUS) * (2 * RADIUS + 1) + dx + RADIUS];
        }
        out[y * cols + x] = acc;
    }
}
