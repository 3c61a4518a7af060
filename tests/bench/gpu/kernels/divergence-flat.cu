#include "scramble.h"
// One loop, in which a thread takes its next job as soon as one ends.
__global__ void run_jobs(const unsigned *seeds, const int *rounds, unsigned *results, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned s = seeds[i];
    int left = rounds[i];
    while (true) {
        s = scramble(s);
        if (--left == 0) {
            results[i] = s;
            i += blockDim.x * gridDim.x;
            if (i >= n) break;
            s = seeds[i];
            left = rounds[i];
        }
    }
}
