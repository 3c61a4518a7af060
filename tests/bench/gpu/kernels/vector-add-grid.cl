// A loop over the whole grid, whose count the compiler cannot know.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        c[BACKWARDS ? n - 1 - i : i] = a[BACKWARDS ? n - 1 - i : i] + b[BACKWARDS ? n - 1 - i : i];
}
