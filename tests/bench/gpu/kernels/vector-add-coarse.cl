// Each work-item adds ITEMS_X elements: a group apart or, if BLOCKED, contiguous.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    const int first = get_group_id(0) * GROUP * ITEMS_X;
    const int lid = get_local_id(0);
    for (int step = 0; step < ITEMS_X; step++) {
        const int i = first + (BLOCKED ? lid * ITEMS_X + step : step * GROUP + lid);
        if (i < n)
            c[i] = a[i] + b[i];
    }
}
