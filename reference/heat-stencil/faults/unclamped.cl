// expect: out-of-bounds
#define NOW(x, y, z) now[((z) * ny + (y)) * nx + (x)]

kernel void heat_step(global const float *now, global float *next, int nx, int ny, int nz)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);
    if (x >= nx || y >= ny || z >= nz)
        return;
    const float around = NOW(x - 1, y, z) + NOW(x + 1, y, z) + NOW(x, y - 1, z) +
                         NOW(x, y + 1, z) + NOW(x, y, z - 1) + NOW(x, y, z + 1);
    next[(z * ny + y) * nx + x] = NOW(x, y, z) + RATE * (around - 6 * NOW(x, y, z));
}
