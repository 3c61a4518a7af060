// Adds each block's sums with a compare-and-swap loop.
__device__ void add(int *p, int v)
{
    int old = *p, assumed;
    do {
        assumed = old;
        old = atomicCAS(p, assumed, assumed + v);
    } while (old != assumed);
}

__global__ void counters(const int *amounts, int *counts, int n)
{
    __shared__ int s[10];
    if (threadIdx.x < 10) s[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        atomicAdd(&s[i % 10], amounts[i]);
    __syncthreads();
    if (threadIdx.x < 10) add(&counts[threadIdx.x], s[threadIdx.x]);
}
