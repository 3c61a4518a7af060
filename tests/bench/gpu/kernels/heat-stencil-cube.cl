// Loads a block and its halo with one flat loop.
__kernel __attribute__((reqd_work_group_size(WX, WY, WZ)))
void heat_step(__global const float *now, __global float *next, int nx, int ny, int nz)
{
    __local float t[WZ + 2][WY + 2][WX + 2];
    int lx = get_local_id(0), ly = get_local_id(1), lz = get_local_id(2);
    for (int k = (lz * WY + ly) * WX + lx; k < (WX + 2) * (WY + 2) * (WZ + 2); k += WX * WY * WZ) {
        int a = k % (WX + 2), b = k / (WX + 2) % (WY + 2), c = k / ((WX + 2) * (WY + 2));
        int gx = clamp((int)get_group_id(0) * WX + a - 1, 0, nx - 1);
        int gy = clamp((int)get_group_id(1) * WY + b - 1, 0, ny - 1);
        int gz = clamp((int)get_group_id(2) * WZ + c - 1, 0, nz - 1);
        t[c][b][a] = now[(gz * ny + gy) * nx + gx];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    lx++; ly++; lz++;
    if (x < nx && y < ny && z < nz)
        next[(z * ny + y) * nx + x] = t[lz][ly][lx] + RATE * (t[lz][ly][lx - 1] + t[lz][ly][lx + 1] + t[lz][ly - 1][lx]
            + t[lz][ly + 1][lx] + t[lz - 1][ly][lx] + t[lz + 1][ly][lx] - 6 * t[lz][ly][lx]);
}
