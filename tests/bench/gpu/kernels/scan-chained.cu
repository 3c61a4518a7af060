// One launch, in which each block waits for the total of the blocks before it.
__global__ void clear(int *flags, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) flags[i] = 0;
}

__global__ void scan(const int *in, int *out, int *flags, int *sums, int n)
{
    __shared__ int s[THREADS];
    __shared__ int previous;
    int t = threadIdx.x, b = blockIdx.x, i = b * THREADS + t;
    s[t] = i < n ? in[i] : 0;
    for (int d = 1; d < THREADS; d *= 2) {
        __syncthreads();
        int v = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += v;
    }
    __syncthreads();
    if (t == 0) {
        previous = 0;
        if (b > 0) {
            while (atomicAdd(&flags[b - 1], 0) == 0) {}
            __threadfence();
            previous = sums[b - 1];
        }
        sums[b] = previous + s[THREADS - 1];
        __threadfence();
        atomicAdd(&flags[b], 1);
    }
    __syncthreads();
    if (i < n) out[i] = s[t] + previous;
}
