// Each group iterates over DEPTH planes. A work-item keeps the cells below and above its own in
// registers, so only the current plane needs a tile, and only that tile needs a halo.
#define WIDE 32
#define HIGH 8
#define DEPTH 16 // as in solution.launch.yaml

kernel __attribute__((reqd_work_group_size(WIDE, HIGH, 1)))
void heat_step(global const float *now, global float *next, int nx, int ny, int nz)
{
    local float tile[HIGH + 2][WIDE + 2];
    const int tx = get_local_id(0) + 1;
    const int ty = get_local_id(1) + 1;
    const bool is_inside = get_global_id(0) < nx && get_global_id(1) < ny;
    const int x = min((int)get_global_id(0), nx - 1);
    const int y = min((int)get_global_id(1), ny - 1);
    const int first = get_global_id(2) * DEPTH;
    const int plane = nx * ny;

    // Work-items on the tile's edges also fetch the halo cell that lies next to them.
    const int dx = tx == 1 ? -1 : tx == WIDE;
    const int dy = ty == 1 ? -1 : ty == HIGH;
    const int to_side = clamp(x + dx, 0, nx - 1) - x;
    const int to_end = (clamp(y + dy, 0, ny - 1) - y) * nx;

    int i = first * plane + y * nx + x;
    float below = now[first > 0 ? i - plane : i];
    float own = now[i];
    for (int z = first; z < min(first + DEPTH, nz); z++, i += plane) {
        const float above = now[z + 1 < nz ? i + plane : i];
        tile[ty][tx] = own;
        if (dx)
            tile[ty][tx + dx] = now[i + to_side];
        if (dy)
            tile[ty + dy][tx] = now[i + to_end];
        barrier(CLK_LOCAL_MEM_FENCE);

        const float around = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] +
                             tile[ty + 1][tx] + below + above;
        if (is_inside)
            next[i] = own + RATE * (around - 6 * own);
        below = own;
        own = above;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
