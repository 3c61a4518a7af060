__kernel __attribute__((reqd_work_group_size(WX, WY, WZ)))
void heat_step(__global const float *now, __global float *next, int nx, int ny, int nz)
{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= nx || y >= ny || z >= nz) return;
    size_t i = z * nx * ny + y * nx + x;
    float c = now[i], s = 0;
    if (x > 0) s += now[i - 1]; else s += c;
    if (x < nx - 1) s += now[i + 1]; else s += c;
    if (y > 0) s += now[i - nx]; else s += c;
    if (y < ny - 1) s += now[i + nx]; else s += c;
    if (z > 0) s += now[i - nx * ny]; else s += c;
    if (z < nz - 1) s += now[i + nx * ny]; else s += c;
    next[i] = c + RATE * (s - 6.0 * c);
}
