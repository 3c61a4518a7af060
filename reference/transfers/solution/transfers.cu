#include "transfers.h"

#include <algorithm>
#include <vector>

constexpr int block_size = 256;
constexpr int stream_count = 8;

static void launch_stages(float *pixels, int n, cudaStream_t stream)
{
    const int block_count = (n + block_size - 1) / block_size;
    expose<<<block_count, block_size, 0, stream>>>(pixels, pixels, n);
    compress<<<block_count, block_size, 0, stream>>>(pixels, pixels, n);
    check_status(cudaGetLastError());
}

void process_pageable(int n)
{
    const size_t bytes = n * sizeof(float);
    std::vector<float> host_pixels(n);
    float *device_pixels;
    check_status(cudaMalloc(&device_pixels, bytes));
    load_pixels(host_pixels.data(), n);
    check_status(cudaMemcpy(device_pixels, host_pixels.data(), bytes, cudaMemcpyHostToDevice));
    launch_stages(device_pixels, n, 0);
    check_status(cudaMemcpy(host_pixels.data(), device_pixels, bytes, cudaMemcpyDeviceToHost));
    save_pixels(host_pixels.data(), n);
    check_status(cudaFree(device_pixels));
}

void process_managed(int n)
{
    const size_t bytes = n * sizeof(float);
    int device;
    float *pixels;
    check_status(cudaGetDevice(&device));
    check_status(cudaMallocManaged(&pixels, bytes));
    load_pixels(pixels, n);
    check_status(cudaMemPrefetchAsync(pixels, bytes, device));
    launch_stages(pixels, n, 0);
    check_status(cudaMemPrefetchAsync(pixels, bytes, cudaCpuDeviceId));
    check_status(cudaDeviceSynchronize());
    save_pixels(pixels, n);
    check_status(cudaFree(pixels));
}

static void enqueue_chunk(float *host_chunk, float *device_chunk, int count, cudaStream_t stream)
{
    const size_t bytes = count * sizeof(float);
    check_status(cudaMemcpyAsync(device_chunk, host_chunk, bytes, cudaMemcpyHostToDevice, stream));
    launch_stages(device_chunk, count, stream);
    check_status(cudaMemcpyAsync(host_chunk, device_chunk, bytes, cudaMemcpyDeviceToHost, stream));
}

void process_streamed(int n)
{
    float *host_pixels;
    float *device_pixels;
    check_status(cudaMallocHost(&host_pixels, n * sizeof(float)));
    check_status(cudaMalloc(&device_pixels, n * sizeof(float)));
    load_pixels(host_pixels, n);

    cudaStream_t streams[stream_count];
    for (cudaStream_t &stream : streams)
        check_status(cudaStreamCreate(&stream));
    const int chunk_size = (n + stream_count - 1) / stream_count;
    for (int start = 0; start < n; start += chunk_size)
        enqueue_chunk(host_pixels + start, device_pixels + start, std::min(chunk_size, n - start),
                      streams[start / chunk_size]);
    for (cudaStream_t stream : streams) {
        check_status(cudaStreamSynchronize(stream));
        check_status(cudaStreamDestroy(stream));
    }

    save_pixels(host_pixels, n);
    check_status(cudaFree(device_pixels));
    check_status(cudaFreeHost(host_pixels));
}
