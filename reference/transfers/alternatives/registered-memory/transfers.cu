// Pins an existing array, reuses four streams for chunks of a fixed size, and keeps the first stage's
// result in an array of its own.
#include "transfers.h"

#include <algorithm>
#include <vector>

constexpr int block_size = 128;
constexpr int chunk_size = 1 << 18;
constexpr int stream_count = 4;

static void launch_stages(float *pixels, float *exposed, int n, cudaStream_t stream)
{
    const int block_count = (n + block_size - 1) / block_size;
    expose<<<block_count, block_size, 0, stream>>>(pixels, exposed, n);
    compress<<<block_count, block_size, 0, stream>>>(exposed, pixels, n);
    check_status(cudaGetLastError());
}

static void process_in_chunks(int n, bool is_pinned)
{
    std::vector<float> pixels(n);
    load_pixels(pixels.data(), n);
    if (is_pinned)
        check_status(cudaHostRegister(pixels.data(), n * sizeof(float), cudaHostRegisterDefault));
    cudaStream_t streams[stream_count];
    float *buffers[stream_count];
    for (int i = 0; i < stream_count; i++) {
        check_status(cudaStreamCreate(&streams[i]));
        check_status(cudaMalloc(&buffers[i], 2 * chunk_size * sizeof(float)));
    }
    for (int start = 0; start < n; start += chunk_size) {
        const int index = start / chunk_size % stream_count;
        const int count = std::min(chunk_size, n - start);
        const size_t bytes = count * sizeof(float);
        float *buffer = buffers[index];
        check_status(cudaMemcpyAsync(buffer, &pixels[start], bytes, cudaMemcpyDefault, streams[index]));
        launch_stages(buffer, buffer + chunk_size, count, streams[index]);
        check_status(cudaMemcpyAsync(&pixels[start], buffer, bytes, cudaMemcpyDefault, streams[index]));
    }
    check_status(cudaDeviceSynchronize());
    for (int i = 0; i < stream_count; i++) {
        check_status(cudaStreamDestroy(streams[i]));
        check_status(cudaFree(buffers[i]));
    }
    if (is_pinned)
        check_status(cudaHostUnregister(pixels.data()));
    save_pixels(pixels.data(), n);
}

void process_pageable(int n)
{
    process_in_chunks(n, false);
}

void process_managed(int n)
{
    float *pixels;
    float *exposed;
    check_status(cudaMallocManaged(&pixels, n * sizeof(float)));
    check_status(cudaMalloc(&exposed, n * sizeof(float)));
    load_pixels(pixels, n);
    check_status(cudaMemPrefetchAsync(pixels, n * sizeof(float), 0));
    launch_stages(pixels, exposed, n, 0);
    check_status(cudaMemPrefetchAsync(pixels, n * sizeof(float), cudaCpuDeviceId));
    check_status(cudaStreamSynchronize(0));
    save_pixels(pixels, n);
    check_status(cudaFree(exposed));
    check_status(cudaFree(pixels));
}

void process_streamed(int n)
{
    process_in_chunks(n, true);
}
