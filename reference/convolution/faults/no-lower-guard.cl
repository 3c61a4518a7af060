// expect: out-of-bounds
#define SIDE (2 * RADIUS + 1)

kernel void convolve(global const float *in, global const float *filter, global float *out, int rows, int cols)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= rows || col >= cols)
        return;
    float sum = 0;
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            const int r = row + i - RADIUS;
            const int c = col + j - RADIUS;
            if (r < rows && c < cols)
                sum += filter[i * SIDE + j] * in[r * cols + c];
        }
    }
    out[row * cols + col] = sum;
}
