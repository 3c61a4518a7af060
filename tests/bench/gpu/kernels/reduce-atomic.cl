kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(global const int *in, global int *sum, int n)
{
    int own = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        own += in[i];
    atomic_add(sum, own);
}
