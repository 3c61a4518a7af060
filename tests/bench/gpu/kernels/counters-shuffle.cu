// Ten sums in registers, each reduced across the warp.
__global__ void counters(const int *amounts, int *counts, int n)
{
    int sums[10] = {0};
    for (unsigned i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += gridDim.x * blockDim.x) {
        int v = amounts[i];
#pragma unroll
        for (int d = 0; d < 10; d++) sums[d] += (i % 10 == d) ? v : 0;
    }
    for (int d = 0; d < 10; d++) {
        int v = sums[d];
        for (int offset = 16; offset > 0; offset /= 2) v += __shfl_down_sync(0xffffffff, v, offset);
        if (threadIdx.x % 32 == 0) atomicAdd(&counts[d], v);
    }
}
