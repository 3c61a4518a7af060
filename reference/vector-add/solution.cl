// Four elements per work-item, so that each memory request carries 16 bytes.
#define ITEMS_X 4

kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    const int quad = get_global_id(0);

    if (4 * quad + 3 < n) {
        ((global float4 *)c)[quad] = ((global const float4 *)a)[quad] + ((global const float4 *)b)[quad];
    } else {
        for (int i = 4 * quad; i < n; i++)
            c[i] = a[i] + b[i];
    }
}
