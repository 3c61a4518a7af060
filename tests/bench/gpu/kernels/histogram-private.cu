// A histogram for each thread.
__global__ void histogram(const unsigned char *data, unsigned *bins, int n)
{
    __shared__ unsigned merged[256];
    unsigned BIN mine[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x) merged[b] = 0;
    for (int b = 0; b < 256; b++) mine[b] = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) mine[data[i]]++;
    __syncthreads();
    for (int b = 0; b < 256; b++)
        if (mine[b]) atomicAdd(&merged[b], mine[b]);
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x) atomicAdd(&bins[b], merged[b]);
}
