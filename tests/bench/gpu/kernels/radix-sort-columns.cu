// Four bits in each pass. A thread has a run of keys, and a column of counters in shared memory.
__device__ void count_run(int (*c)[THREADS], const unsigned *keys, int shift, int n)
{
    int first = (blockIdx.x * THREADS + threadIdx.x) * EACH;
    for (int d = 0; d < 16; d++) c[d][threadIdx.x] = 0;
    for (int i = first; i < min(first + EACH, n); i++) c[keys[i] >> shift & 15][threadIdx.x]++;
    __syncthreads();
}

__global__ void count(const unsigned *keys, int *table, int shift, int n)
{
    __shared__ int c[16][THREADS];
    count_run(c, keys, shift, n);
    if (threadIdx.x < 16) {
        int sum = 0;
        for (int t = 0; t < THREADS; t++) sum += c[threadIdx.x][t];
        table[threadIdx.x * gridDim.x + blockIdx.x] = sum;
    }
}

// One warp.
__global__ void offsets(int *table, int size)
{
    int carry = 0;
    for (int base = 0; base < size; base += 32) {
        int i = base + threadIdx.x, own = i < size ? table[i] : 0, sum = own;
        for (int d = 1; d < 32; d *= 2) {
            int other = __shfl_up_sync(0xffffffff, sum, d);
            if (threadIdx.x >= d) sum += other;
        }
        if (i < size) table[i] = carry + sum - own;
        carry += __shfl_sync(0xffffffff, sum, 31);
    }
}

__global__ void move(const unsigned *keys, const int *table, unsigned *dst, int shift, int n)
{
    __shared__ int c[16][THREADS];
    count_run(c, keys, shift, n);
    if (threadIdx.x < 16) {
        int sum = table[threadIdx.x * gridDim.x + blockIdx.x];
        for (int t = 0; t < THREADS; t++) { int v = c[threadIdx.x][t]; c[threadIdx.x][t] = sum; sum += v; }
    }
    __syncthreads();
    int first = (blockIdx.x * THREADS + threadIdx.x) * EACH;
    for (int i = first; i < min(first + EACH, n); i++) dst[c[keys[i] >> shift & 15][threadIdx.x]++] = keys[i];
}
