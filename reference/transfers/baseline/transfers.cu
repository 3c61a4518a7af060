// Correct, but the pixels return to pageable memory after each kernel, and managed memory migrates
// page by page.
#include "transfers.h"

#include <vector>

constexpr int block_size = 256;

void process_pageable(int n)
{
    const size_t bytes = n * sizeof(float);
    const int block_count = (n + block_size - 1) / block_size;
    std::vector<float> host_pixels(n);
    float *device_pixels;
    check_status(cudaMalloc(&device_pixels, bytes));
    load_pixels(host_pixels.data(), n);
    for (int stage = 0; stage < 2; stage++) {
        check_status(cudaMemcpy(device_pixels, host_pixels.data(), bytes, cudaMemcpyHostToDevice));
        if (stage == 0)
            expose<<<block_count, block_size>>>(device_pixels, device_pixels, n);
        else
            compress<<<block_count, block_size>>>(device_pixels, device_pixels, n);
        check_status(cudaMemcpy(host_pixels.data(), device_pixels, bytes, cudaMemcpyDeviceToHost));
    }
    save_pixels(host_pixels.data(), n);
    check_status(cudaFree(device_pixels));
}

void process_managed(int n)
{
    const int block_count = (n + block_size - 1) / block_size;
    float *pixels;
    check_status(cudaMallocManaged(&pixels, n * sizeof(float)));
    load_pixels(pixels, n);
    expose<<<block_count, block_size>>>(pixels, pixels, n);
    compress<<<block_count, block_size>>>(pixels, pixels, n);
    check_status(cudaDeviceSynchronize());
    save_pixels(pixels, n);
    check_status(cudaFree(pixels));
}

void process_streamed(int n)
{
    process_pageable(n);
}
