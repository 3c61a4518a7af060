# A whole program gives the same output and report on 1, 2 and 16 threads.
cat >threads.cu <<'END'
#include <stdio.h>

__global__ void scale(int4 *values) { values[blockIdx.x * 64 + threadIdx.x].y *= 3; }

__global__ void count(const int *values, int *bins)
{
    const int id = blockIdx.x * 64 + threadIdx.x;
    atomicAdd(&bins[values[id] % 4], 1);
    if (id % 4000 == 0)
        printf("thread %d\n", id);
}

__global__ void shift(int *values)
{
    const int id = blockIdx.x * 64 + threadIdx.x;
    values[id] += id == 9000 ? values[5000] : 1;
}

int main()
{
    int *values, *bins, host[4];
    cudaMallocManaged(&values, 16384 * sizeof(int));
    cudaMalloc(&bins, sizeof host);
    cudaMemset(bins, 0, sizeof host);
    for (int i = 0; i < 16384; i++)
        values[i] = i;
    for (int step = 0; step < 3; step++) {
        scale<<<64, 64>>>((int4 *)values);
        count<<<256, 64>>>(values, bins);
    }
    shift<<<256, 64>>>(values);
    cudaMemcpy(host, bins, sizeof host, cudaMemcpyDeviceToHost);
    printf("bins %d %d %d %d, value %d\n", host[0], host[1], host[2], host[3], values[9000]);
    cudaFree(values);
    cudaFree(bins);
}
END
clgrade nvcc -o threads threads.cu
export CLGRADE_THREAD_STEPS=0
for count in 1 2 16; do
    export CLGRADE_THREADS=$count
    assert_exit_status 1 clgrade run --report report-$count.json -- ./threads
    cp output.txt output-$count.txt
    cmp output-1.txt output-$count.txt
    cmp report-1.json report-$count.json
done
assert_contains 'bins 12288 4096 12288 20480, value 14001'
assert_contains 'data race on values[5000]'

export CLGRADE_THREADS=many
assert_exit_status 2 clgrade run -- ./threads
assert_contains "CLGRADE_THREADS must be an integer from 1 to 256, not 'many'"
