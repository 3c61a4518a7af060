// expect: wrong-output
#define ITEMS_X 4

kernel void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    const int quad = get_global_id(0);
    if (quad < n / 4)
        vstore4(vload4(quad, a) + vload4(quad, b), quad, c);
}
