// Usage: tone PART N [PART N...], where PART is pageable, managed or streamed.
// Processes N random pixels with each part, and writes the results to pixels.bin.
#include "transfers.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

static FILE *output_file;

__global__ void expose(const float *in, float *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 4.0f * in[i] * in[i];
}

__global__ void compress(const float *in, float *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] / (1.0f + in[i]);
}

static void exit_with_error(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void load_pixels(float *pixels, int n)
{
    for (int i = 0; i < n; i++)
        pixels[i] = 1.0f + (float)rand() / (float)RAND_MAX;
}

void save_pixels(const float *pixels, int n)
{
    if (fwrite(pixels, sizeof *pixels, n, output_file) != (size_t)n)
        exit_with_error("cannot write pixels.bin");
}

void check_status(cudaError_t status)
{
    if (status != cudaSuccess)
        exit_with_error(cudaGetErrorString(status));
}

static void run_part(const char *part, int n)
{
    if (n < 1)
        exit_with_error("N must be at least 1");
    if (strcmp(part, "pageable") == 0)
        process_pageable(n);
    else if (strcmp(part, "managed") == 0)
        process_managed(n);
    else if (strcmp(part, "streamed") == 0)
        process_streamed(n);
    else
        exit_with_error("PART must be pageable, managed or streamed");
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc % 2 == 0)
        exit_with_error("usage: tone PART N [PART N...]");
    output_file = fopen("pixels.bin", "wb");
    if (!output_file)
        exit_with_error("cannot create pixels.bin");
    srand(time(nullptr));
    for (int i = 1; i < argc; i += 2)
        run_part(argv[i], atoi(argv[i + 1]));
    return fclose(output_file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
