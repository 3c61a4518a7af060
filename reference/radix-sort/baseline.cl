// One bit per pass. Each work-item processes its own range of keys serially.
#define RUN 256
#define GROUP 256

kernel void count_zeros(global const uint *keys, global int *zeros, int bit, int n)
{
    const int first = get_global_id(0) * RUN;
    int count = 0;
    for (int i = first; i < min(first + RUN, n); i++)
        count += ~keys[i] >> bit & 1;
    if (first < n)
        zeros[get_global_id(0)] = count;
}

// Stores the total in zeros[runs].
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_zeros(global int *zeros, int runs)
{
    local int sums[GROUP];
    const int lid = get_local_id(0);
    const int share = (runs + GROUP - 1) / GROUP;
    const int end = min((lid + 1) * share, runs);

    int own = 0;
    for (int i = lid * share; i < end; i++)
        own += zeros[i];
    sums[lid] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    int start = 0;
    for (int i = 0; i < min(lid, runs); i++)
        start += sums[i];
    for (int i = lid * share; i < end; i++) {
        const int count = zeros[i];
        zeros[i] = start;
        start += count;
    }
    if (lid == GROUP - 1)
        zeros[runs] = start;
}

kernel void split(global const uint *keys, global const int *zeros, global uint *sorted, int bit, int n, int runs)
{
    const int first = get_global_id(0) * RUN;
    if (first >= n)
        return;
    int next_zero = zeros[get_global_id(0)];
    int next_one = zeros[runs] + first - next_zero;
    for (int i = first; i < min(first + RUN, n); i++)
        sorted[keys[i] >> bit & 1 ? next_one++ : next_zero++] = keys[i];
}
