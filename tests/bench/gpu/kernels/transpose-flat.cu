// Numbers the output's elements, and divides to find each one's row and column.
__global__ void transpose(const float *in, float *out, int rows, int cols)
{
    size_t threads = blockDim.x * blockDim.y;
    size_t first = (blockIdx.y * gridDim.x + blockIdx.x) * threads + threadIdx.y * blockDim.x + threadIdx.x;
    for (size_t i = first; i < (size_t)rows * cols; i += threads * gridDim.x * gridDim.y)
        out[i] = in[i % rows * cols + i / rows];
}
