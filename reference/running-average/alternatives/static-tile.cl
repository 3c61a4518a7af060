// A static tile of terms that are divided already, and a shift with no local memory.
#define GROUP 128

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void running_average(global const float *in, global float *out, local float *unused, int n)
{
    local float terms[GROUP + 2 * RADIUS];
    const int first = get_group_id(0) * GROUP;
    const int lid = get_local_id(0);

    for (int j = lid; j < GROUP + 2 * RADIUS; j += GROUP)
        terms[j] = in[clamp(first + j - RADIUS, 0, n - 1)] * (1.0f / (2 * RADIUS + 1));
    barrier(CLK_LOCAL_MEM_FENCE);

    float average = terms[lid + RADIUS];
    for (int j = 1; j <= RADIUS; j++)
        average += terms[lid + RADIUS - j] + terms[lid + RADIUS + j];
    if (first + lid < n)
        out[first + lid] = average;
}

kernel void shift(global float *history)
{
    const int i = get_global_id(0);
    const float next = history[get_local_id(0) < ROW - 1 ? i + 1 : i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    history[i] = next;
}
