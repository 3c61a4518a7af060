#define W (T + 2 * RADIUS)
__kernel __attribute__((reqd_work_group_size(T, T, 1)))
void convolve(__global const float *in, __constant float *filter, __global float *out, int rows, int cols)
{
    __local float s[W][W];
    int lx = get_local_id(0), ly = get_local_id(1);
    int x0 = get_group_id(0) * T - RADIUS, y0 = get_group_id(1) * T - RADIUS;
    for (int j = ly; j < W; j += T)
        for (int i = lx; i < W; i += T) {
            if (y0 + j >= 0 && y0 + j < rows && x0 + i >= 0 && x0 + i < cols)
                s[j][i] = in[(y0 + j) * cols + x0 + i];
            else
                s[j][i] = 0.0;
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    float r = 0;
    for (int j = 0; j < 2 * RADIUS + 1; j++)
        for (int i = 0; i < 2 * RADIUS + 1; i++)
            r += s[ly + j][lx + i] * filter[j * (2 * RADIUS + 1) + i];
    if (get_global_id(0) < cols && get_global_id(1) < rows)
        out[get_global_id(1) * cols + get_global_id(0)] = r;
}
