// Reads all of its elements before it writes any.
__global__ void vector_add(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n)
{
    int first = blockIdx.x * blockDim.x * ITEMS_X + threadIdx.x;
    float sums[ITEMS_X];
    for (int k = 0; k < ITEMS_X; k++) {
        int i = first + k * blockDim.x;
        sums[k] = i < n ? a[i] + b[i] : 0.0;
    }
    for (int k = 0; k < ITEMS_X; k++)
        if (first + k * blockDim.x < n) c[first + k * blockDim.x] = sums[k];
}
