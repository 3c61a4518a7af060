// Accumulates in the output.
__global__ void convolve(const float *in, const float *filter, float *out, int rows, int cols)
{
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    out[r * cols + c] = 0;
    for (int k = 0; k < (2 * RADIUS + 1) * (2 * RADIUS + 1); k++) {
        int rr = r + k / (2 * RADIUS + 1) - RADIUS, cc = c + k % (2 * RADIUS + 1) - RADIUS;
        if (rr >= 0 && rr < rows && cc >= 0 && cc < cols)
            out[r * cols + c] += in[rr * cols + cc] * filter[k];
    }
}
