#include "scramble.h"
// The first thread lists the block's long jobs.
__global__ void run_jobs(const unsigned *seeds, const int *rounds, unsigned *results, int n)
{
    __shared__ int counts[BLOCK_X], list[BLOCK_X], length;
    size_t base = (size_t)blockIdx.x * BLOCK_X, i = base + threadIdx.x;
    int mine = counts[threadIdx.x] = i < n ? rounds[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        int found = 0;
        for (int k = 0; k < BLOCK_X; k++)
            if (counts[k] > 32) list[found++] = k;
        length = found;
    }
    if (i < n && mine <= 32) {
        unsigned s = seeds[i];
        for (int r = 0; r < mine; r++) s = scramble(s);
        results[i] = s;
    }
    __syncthreads();
    if (threadIdx.x < length) {
        int k = list[threadIdx.x];
        unsigned s = seeds[base + k];
        for (int r = 0; r < counts[k]; r++) s = scramble(s);
        results[base + k] = s;
    }
}
