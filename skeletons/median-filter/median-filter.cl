// RADIUS (2) is defined for you. One work-item starts for each pixel, rounded up to whole groups.
#define SIDE (2 * RADIUS + 1)
#define WINDOW (SIDE * SIDE)

kernel __attribute__((reqd_work_group_size(32, 8, 1)))
void median_filter(global const uchar *in, global uchar *out, int rows, int cols)
{
    // Gather the WINDOW pixels around this one into a private array, and find the middle value.
}
