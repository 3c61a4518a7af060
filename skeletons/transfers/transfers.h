#pragma once

#include <cuda_runtime.h>

// The two stages. Each thread reads one of the `n` pixels of `in` and writes one of `out`, which
// may be the same array.
__global__ void expose(const float *in, float *out, int n);
__global__ void compress(const float *in, float *out, int n);

// Writes the `n` input pixels to `pixels`, on the host.
void load_pixels(float *pixels, int n);
// Reads the `n` finished pixels from `pixels`, on the host.
void save_pixels(const float *pixels, int n);
// Ends the program with a message unless `status` is cudaSuccess.
void check_status(cudaError_t status);

// Each loads `n` pixels, applies expose() and then compress(), and saves the result.
void process_pageable(int n);
void process_managed(int n);
void process_streamed(int n);
