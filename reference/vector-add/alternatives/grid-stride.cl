// Each work-item steps through the vectors by the number of work-items.
#define ITEMS_X 8

kernel __attribute__((reqd_work_group_size(128, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        c[i] = a[i] + b[i];
}
