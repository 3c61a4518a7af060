// Correct, but slow. Marks for speed fall to zero at its time.
kernel void KERNEL(global const float *in, global float *out, int n)
{
    for (int i = 0; i < n && get_global_id(0) == 0; i++)
        out[i] = in[i] * in[i];
}
