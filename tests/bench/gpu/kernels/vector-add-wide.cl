// Each work-item adds one VECTOR of ITEMS_X floats.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    const int v = get_global_id(0);
    if (ITEMS_X * v + ITEMS_X <= n) {
        ((global VECTOR *)c)[v] = ((global const VECTOR *)a)[v] + ((global const VECTOR *)b)[v];
    } else {
        for (int i = ITEMS_X * v; i < n; i++)
            c[i] = a[i] + b[i];
    }
}
