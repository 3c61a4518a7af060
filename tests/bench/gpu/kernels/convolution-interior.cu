// Only the block's own pixels are in shared memory; the halo comes from global memory.
__constant__ float filter[(2 * RADIUS + 1) * (2 * RADIUS + 1)];

__global__ void convolve(const float *in, float *out, int rows, int cols)
{
    __shared__ float t[BLOCK_Y][BLOCK_X];
    int tx = threadIdx.x, ty = threadIdx.y;
    int col = blockIdx.x * BLOCK_X + tx, row = blockIdx.y * BLOCK_Y + ty;
    t[ty][tx] = (row < rows && col < cols) ? in[row * cols + col] : 0.0;
    __syncthreads();
    if (row < rows && col < cols) {
        float p = 0.0f;
        for (int a = -RADIUS; a <= RADIUS; a++) {
            for (int b = -RADIUS; b <= RADIUS; b++) {
                float w = filter[(a + RADIUS) * (2 * RADIUS + 1) + b + RADIUS];
                if (tx + b >= 0 && tx + b < BLOCK_X && ty + a >= 0 && ty + a < BLOCK_Y)
                    p += w * t[ty + a][tx + b];
                else if (row + a >= 0 && row + a < rows && col + b >= 0 && col + b < cols)
                    p += w * in[(row + a) * cols + col + b];
            }
        }
        out[row * cols + col] = p;
    }
}
