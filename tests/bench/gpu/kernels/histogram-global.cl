kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(global const uchar *data, global uint *bins, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[data[i]]);
}
