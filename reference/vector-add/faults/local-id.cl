// expect: wrong-output
// Every group adds the first 256 elements.
kernel void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    const int i = get_local_id(0);
    if (i < n)
        c[i] = a[i] + b[i];
}
