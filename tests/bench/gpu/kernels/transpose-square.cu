#define BLOCK_X SIDE
#define BLOCK_Y SIDE
// Transposes while it stores into the tile.
__global__ void transpose(const float *in, float *out, int rows, int cols)
{
    __shared__ float tile[SIDE][SIDE + PAD];
    size_t x = blockIdx.x * SIDE + threadIdx.x, y = blockIdx.y * SIDE + threadIdx.y;
    if (x < cols && y < rows) tile[threadIdx.x][threadIdx.y] = in[y * cols + x];
    __syncthreads();
    x = blockIdx.y * SIDE + threadIdx.x;
    y = blockIdx.x * SIDE + threadIdx.y;
    if (x < rows && y < cols) out[y * rows + x] = tile[threadIdx.y][threadIdx.x];
}
