// Accumulates in the output.
#define BLOCK_X THREADS
__global__ void running_average(const float *in, float *out, int n)
{
    long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = 0.0;
    for (long j = i - RADIUS; j <= i + RADIUS; ++j)
        out[i] += in[j < 0 ? 0 : j >= n ? n - 1 : j];
    out[i] /= 2 * RADIUS + 1;
}

#undef BLOCK_X
#define BLOCK_X ROW
__global__ void shift(float *history)
{
    float *row = history + blockIdx.x * ROW;
    float v = row[min((int)threadIdx.x + 1, ROW - 1)];
    __syncthreads();
    row[threadIdx.x] = v;
}
