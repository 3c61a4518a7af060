// RADIUS (8) and ROW (128) are defined for you.

// One work-item starts for each element, rounded up to whole groups of 256.
kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void running_average(global const float *in, global float *out, local float *tile, int n)
{
    // Copy the group's elements, and RADIUS more on each side, into the tile. Then average.
}

// One group starts for each row.
kernel __attribute__((reqd_work_group_size(ROW, 1, 1)))
void shift(global float *history)
{
    // Move the row's elements one position to the left.
}
