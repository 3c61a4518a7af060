// The up-sweep and the down-sweep in global memory, with a launch for each level.
__kernel void copy(__global const int *in, __global int *out, int n)
{
    if (get_global_id(0) < n) out[get_global_id(0)] = in[get_global_id(0)];
}

__kernel void sweep(__global int *out, int stride, int offset, int n)
{
    size_t k = (get_global_id(0) + 1) * 2 * stride - 1 + offset;
    if (k < n) out[k] += out[k - stride];
}
