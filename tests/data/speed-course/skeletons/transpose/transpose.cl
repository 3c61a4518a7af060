kernel void transpose(global const float *in, global float *out, int n)
{
}
