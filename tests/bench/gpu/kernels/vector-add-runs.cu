// A contiguous run for each thread, with the sum in the output.
__global__ void vector_add(const float *a, const float *b, float *c, int n)
{
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * ITEMS_X;
    for (size_t i = first; i < first + ITEMS_X; i++) {
        if (i >= n) break;
        c[i] = a[i];
        c[i] += 1.0 * b[i];
    }
}
