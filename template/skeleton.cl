kernel void KERNEL(global const float *in, global float *out, int n)
{
    // Square the element at index get_global_id(0).
}
