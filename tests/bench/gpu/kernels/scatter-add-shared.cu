__global__ void scatter_add(const int *slots, const float *values, float *sums, int n, int count)
{
    __shared__ float partial[MAX_SLOTS];
    for (int s = threadIdx.x; s < count; s += blockDim.x) partial[s] = 0.0;
    __syncthreads();
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        atomicAdd(&partial[slots[i]], values[i]);
    __syncthreads();
    for (int s = threadIdx.x; s < count; s += blockDim.x) atomicAdd(&sums[s], partial[s]);
}
