// Combines equal bytes in a row before it adds them.
__global__ void histogram(const unsigned char *data, unsigned *bins, int n)
{
    __shared__ unsigned local[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x) local[b] = 0;
    __syncthreads();
    int previous = 0, run = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        if (data[i] != previous) {
            if (run > 0) atomicAdd(&local[previous], run);
            previous = data[i];
            run = 0;
        }
        run++;
    }
    if (run > 0) atomicAdd(&local[previous], run);
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        if (local[b] > 0) atomicAdd(&bins[b], local[b]);
}
