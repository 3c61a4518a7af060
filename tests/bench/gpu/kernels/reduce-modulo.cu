// An interleaved tree, whose stride the compiler does not know.
__global__ void reduce(const int *in, int *sum, int n)
{
    __shared__ int s[BLOCK_X];
    unsigned t = threadIdx.x;
    s[t] = 0;
    for (int k = 0; k < ITEMS_X; k++) {
        unsigned i = (blockIdx.x * ITEMS_X + k) * blockDim.x + t;
        if (i < n) s[t] += in[i];
    }
    __syncthreads();
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        if (t % (2 * stride) == 0 && t + stride < blockDim.x) s[t] += s[t + stride];
        __syncthreads();
    }
    if (t == 0) atomicAdd(sum, s[0]);
}
