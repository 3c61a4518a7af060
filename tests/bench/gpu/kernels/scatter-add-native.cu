__global__ void scatter_add(const int *slots, const float *values, float *sums, int n, int count)
{
    size_t first = (size_t)(blockIdx.x * blockDim.x + threadIdx.x) * ITEMS_X;
    for (size_t i = first; i < first + ITEMS_X && i < n; i++)
        atomicAdd(sums + slots[i], values[i]);
}
