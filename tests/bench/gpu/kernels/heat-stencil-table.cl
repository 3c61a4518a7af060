// A loop over a table of the six neighbours, in double.
constant int steps[6][3] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};

kernel __attribute__((reqd_work_group_size(WX, WY, WZ)))
void heat_step(global const float *now, global float *next, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < nx && y < ny && z < nz) {
        size_t here = x + nx * (y + (size_t)ny * z);
        double flow = 0.0;
        for (int k = 0; k < 6; k++) {
            int a = x + steps[k][0], b = y + steps[k][1], c = z + steps[k][2];
            if (a < 0 || a == nx || b < 0 || b == ny || c < 0 || c == nz) continue;
            flow += now[a + nx * (b + (size_t)ny * c)] - (double)now[here];
        }
        next[here] = now[here] + RATE * flow;
    }
}
