// Each work-item takes whole runs of ten amounts, and the group's first ten add up the columns.
kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void counters(global const int *amounts, global int *counts, int n)
{
    local int table[WG][10];
    size_t me = get_local_id(0), start = get_global_id(0) * ITEMS_X;
    for (int d = 0; d < 10; d++) table[me][d] = 0;
    for (size_t i = start; i < start + ITEMS_X; i++)
        if (i < n) table[me][i % 10] += amounts[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 10) {
        int total = 0;
        for (int w = 0; w < WG; w++) total += table[w][me];
        atomic_add(&counts[me], total);
    }
}
