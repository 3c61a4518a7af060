// RATE is defined for you. One work-item starts for each cell, rounded up to whole groups.
kernel __attribute__((reqd_work_group_size(8, 8, 4)))
void heat_step(global const float *now, global float *next, int nx, int ny, int nz)
{
    // Compute this cell of `next` from the same cell of `now` and its six neighbours.
}
