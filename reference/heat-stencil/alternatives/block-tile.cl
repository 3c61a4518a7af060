// One work-item for each cell, and a tile with a halo on all six faces.
#define WIDE 32
#define HIGH 4
#define DEEP 4
#define NOW(x, y, z) now[(clamp(z, 0, nz - 1) * ny + clamp(y, 0, ny - 1)) * nx + clamp(x, 0, nx - 1)]

kernel __attribute__((reqd_work_group_size(WIDE, HIGH, DEEP)))
void heat_step(global const float *now, global float *next, int nx, int ny, int nz)
{
    local float tile[DEEP + 2][HIGH + 2][WIDE + 2];
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const int tx = get_local_id(0) + 1, ty = get_local_id(1) + 1, tz = get_local_id(2) + 1;
    const int dx = tx == 1 ? -1 : tx == WIDE;
    const int dy = ty == 1 ? -1 : ty == HIGH;
    const int dz = tz == 1 ? -1 : tz == DEEP;

    tile[tz][ty][tx] = NOW(x, y, z);
    if (dx)
        tile[tz][ty][tx + dx] = NOW(x + dx, y, z);
    if (dy)
        tile[tz][ty + dy][tx] = NOW(x, y + dy, z);
    if (dz)
        tile[tz + dz][ty][tx] = NOW(x, y, z + dz);
    barrier(CLK_LOCAL_MEM_FENCE);

    const float around = tile[tz][ty][tx - 1] + tile[tz][ty][tx + 1] + tile[tz][ty - 1][tx] +
                         tile[tz][ty + 1][tx] + tile[tz - 1][ty][tx] + tile[tz + 1][ty][tx];
    if (x < nx && y < ny && z < nz)
        next[(z * ny + y) * nx + x] = (1 - 6 * RATE) * tile[tz][ty][tx] + RATE * around;
}
