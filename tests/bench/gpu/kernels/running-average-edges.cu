// Threads near the block's edges read global memory.
#define BLOCK_X THREADS
__global__ void running_average(const float *in, float *out, int n)
{
    extern __shared__ float tile[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    tile[t] = in[min(i, n - 1)];
    __syncthreads();
    float sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++) {
        if (t + k >= 0 && t + k < blockDim.x) sum += tile[t + k];
        else sum += in[max(0, min(i + k, n - 1))];
    }
    if (i < n) out[i] = sum / 17.0;
}

#undef BLOCK_X
#define BLOCK_X ROW
__global__ void shift(float *history)
{
    __shared__ float row[ROW + 1];
    int i = blockIdx.x * ROW + threadIdx.x;
    row[threadIdx.x] = history[i];
    if (threadIdx.x == ROW - 1) row[ROW] = history[i];
    __syncthreads();
    history[i] = row[threadIdx.x + 1];
}
