// RADIUS (2) is defined for you. One work-item starts for each pixel, rounded up to whole groups.
#define SIDE (2 * RADIUS + 1)

kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void convolve(global const float *in, global const float *filter, global float *out, int rows, int cols)
{
    // Compute the weighted sum of the SIDE x SIDE pixels around this one. Then move `filter` to
    // constant memory.
}
