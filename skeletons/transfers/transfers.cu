#include "transfers.h"

void process_pageable(int n)
{
    // Use ordinary host memory and cudaMemcpy. Keep the pixels on the device between the kernels.
}

void process_managed(int n)
{
    // Use one array from cudaMallocManaged, and prefetch it in each direction.
}

void process_streamed(int n)
{
    // Use pinned host memory. Copy and process it in chunks, each in its own stream.
}
