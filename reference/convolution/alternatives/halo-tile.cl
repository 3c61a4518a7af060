// Each of 16 x 16 work-items loads one pixel, and the inner 12 x 12 compute one.
#define SIDE (2 * RADIUS + 1)
#define GROUP 16
#define INNER (GROUP - 2 * RADIUS)

kernel void convolve(global const float *in, constant float *filter, global float *out, int rows, int cols)
{
    local float tile[GROUP][GROUP];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int col = get_group_id(0) * INNER + x - RADIUS;
    const int row = get_group_id(1) * INNER + y - RADIUS;
    const bool is_pixel = row >= 0 && row < rows && col >= 0 && col < cols;

    tile[y][x] = is_pixel ? in[row * cols + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (is_pixel && min(x, y) >= RADIUS && max(x, y) < GROUP - RADIUS) {
        float sum = 0;
        for (int tap = 0; tap < SIDE * SIDE; tap++)
            sum += filter[tap] * tile[y + tap / SIDE - RADIUS][x + tap % SIDE - RADIUS];
        out[row * cols + col] = sum;
    }
}
