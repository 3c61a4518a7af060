// One atomic for each warp.
__global__ void reduce(const int *in, int *sum, int n)
{
    long long total = 0;
    for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += (size_t)blockDim.x * gridDim.x)
        total += in[i];
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        total += __shfl_down_sync(0xffffffff, total, offset);
    if (threadIdx.x % warpSize == 0) atomicAdd(sum, (int)total);
}
