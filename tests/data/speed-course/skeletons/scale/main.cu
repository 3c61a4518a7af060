// Multiplies N random numbers by a constant, and prints a checksum. options.h chooses the memory.
// The kernel gets its pointers through a struct and through device memory.
#include "options.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

#define STREAM_COUNT 4

struct Chunk {
    const int *const *input;
    int *output;
    int first;
    int count;
};

__constant__ int factor;
__device__ int launch_count;
#ifdef STRIDED
__device__ int slow_marker;
#endif

__global__ void scale(Chunk chunk)
{
#ifdef STRIDED
    const int length = chunk.count / 32;
    for (int i = threadIdx.x * length; blockIdx.x == 0 && i < min((threadIdx.x + 1) * length, chunk.count); i++)
#else
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
#endif
        chunk.output[chunk.first + i] = factor * (*chunk.input)[chunk.first + i];
    if (blockIdx.x == 0 && threadIdx.x == 0)
        atomicAdd(&launch_count, 1);
}

static int *allocate_host(size_t size)
{
    int *pointer;
#if defined PAGEABLE
    pointer = (int *)malloc(size);
#elif defined MANAGED
    cudaMallocManaged(&pointer, size);
#else
    cudaMallocHost(&pointer, size);
#endif
    return pointer;
}

int main(int argc, char **argv)
{
    const int n = atoi(argv[argc - 1]);
    const int count = n / STREAM_COUNT;
    int *input = allocate_host(n * sizeof(int));
    int *output = allocate_host(n * sizeof(int));
    srand(time(NULL));
    for (int i = 0; i < n; i++)
        input[i] = rand() % 1000;
    int *device_input = input;
    int *device_output = output;
#if !defined MANAGED && !defined ZERO_COPY
    cudaMalloc(&device_input, n * sizeof(int));
    cudaMalloc(&device_output, n * sizeof(int));
#endif
    const int **table;
    cudaMalloc(&table, sizeof *table);
    cudaMemcpy(table, &device_input, sizeof *table, cudaMemcpyHostToDevice);
    const int three = 3;
    cudaMemcpyToSymbol(factor, &three, sizeof three);

    for (int first = 0; first < n; first += count) {
        const size_t size = count * sizeof(int);
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        if (device_input != input)
            cudaMemcpyAsync(device_input + first, input + first, size, cudaMemcpyDefault, stream);
#ifdef PREFETCH
        cudaMemPrefetchAsync(input + first, size, 0, stream);
#endif
        scale<<<count / 256, 256, 0, stream>>>({table, device_output, first, count});
#ifdef PREFETCH
        cudaMemPrefetchAsync(output + first, size, cudaCpuDeviceId, stream);
#endif
        if (device_output != output)
            cudaMemcpyAsync(output + first, device_output + first, size, cudaMemcpyDefault, stream);
#ifdef SERIAL
        cudaStreamSynchronize(stream);
#endif
        cudaStreamDestroy(stream);
    }
    cudaDeviceSynchronize();

    unsigned checksum = 0;
    for (int i = 0; i < n; i++)
        checksum = 31 * checksum + output[i];
    printf("%u\n", checksum);
    cudaDeviceReset();
    return 0;
}
