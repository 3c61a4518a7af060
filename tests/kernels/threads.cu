// See thread_counts.c. "parallel" means that a transaction commits.
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ int totals[64];

// parallel | 0 | 2048 1 1 64 1 1 <size=8192 int range=0:1:2047> <size=4 int fill=0>
__global__ void shuffle_sum(const int *in, int *sum)
{
    int value = in[ID];
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    __syncwarp();
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, value);
}

// parallel | 1 | 2048 1 1 64 1 1 <size=8000 int range=0:1:1999>
__global__ void exit_before_a_barrier(int *x)
{
    __shared__ int tile[64];
    if (ID >= 2000)
        return;
    tile[threadIdx.x] = x[ID];
    __syncthreads();
    x[ID] = tile[threadIdx.x ^ 1];
}

// parallel | 0 | 2048 1 1 32 1 1 <size=8192 int noinit>
__global__ void variable_in_later_blocks(int *out)
{
    if (blockIdx.x > 20 && threadIdx.x == 0)
        totals[blockIdx.x] += 5;
    __syncthreads();
    out[ID] = blockIdx.x > 20 ? totals[blockIdx.x] : 0;
}

// serial | 0 | 2048 1 1 64 1 1 <size=4 float fill=0>
__global__ void float_sum(float *sum) { atomicAdd(sum, 1.0f / (1 + ID)); }

// serial | 1 | 2048 1 1 64 1 1 <size=8192 int fill=0>
__global__ void assertion_in_a_later_block(int *x)
{
    x[ID]++;
    assert(ID != 1500);
}
