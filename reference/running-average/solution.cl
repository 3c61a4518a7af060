// Each group reads its segment of the input once, with a halo of RADIUS on both sides.
#define GROUP 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void running_average(global const float *in, global float *out, local float *tile, int n)
{
    const int lid = get_local_id(0);
    const int i = get_global_id(0);

    tile[lid] = in[clamp(i - RADIUS, 0, n - 1)];
    if (lid < 2 * RADIUS)
        tile[GROUP + lid] = in[min(i + GROUP - RADIUS, n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int j = 0; j <= 2 * RADIUS; j++)
        sum += tile[lid + j];
    if (i < n)
        out[i] = sum / (2 * RADIUS + 1);
}

kernel __attribute__((reqd_work_group_size(ROW, 1, 1)))
void shift(global float *history)
{
    local float row[ROW];
    const int id = get_local_id(0);

    row[id] = history[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE); // outside the `if`: the last work-item must reach it too
    if (id < ROW - 1)
        history[get_global_id(0)] = row[id + 1];
}
