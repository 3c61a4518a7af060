// Runs twins.cl as CUDA, for Nsight Compute to count. twins.inc is that file without the word
// `global`, which CUDA keeps for itself, and with NAMES defined as the list of its kernels.
#define kernel extern "C" __global__
#define local __shared__
#define barrier(flags) __syncthreads()
#define get_local_id(d) threadIdx.x
#define get_global_id(d) (blockIdx.x * blockDim.x + threadIdx.x)
#include "twins.inc"

int main()
{
    void (*const twins[])(const float *, float *) = {NAMES};
    float *in, *out;
    cudaMalloc(&in, 1 << 22);
    cudaMalloc(&out, 1 << 22);
    for (auto twin : twins)
        twin<<<256, 256>>>(in, out);
    return cudaDeviceSynchronize() != cudaSuccess;
}
