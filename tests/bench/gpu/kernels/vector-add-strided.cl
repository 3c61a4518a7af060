// Neighbouring work-items take elements that are STRIDE apart.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    const int lid = get_local_id(0);
    const int i = get_group_id(0) * GROUP + lid * STRIDE % GROUP + lid * STRIDE / GROUP;
    if (i < n)
        c[i] = a[i] + b[i];
}
