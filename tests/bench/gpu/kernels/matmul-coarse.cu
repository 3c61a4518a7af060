#define BLOCK_X TILE
#define BLOCK_Y TILE
// One tile of a serves ITEMS_X tiles of b, one after another.
__global__ void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[TILE][TILE], bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, first = blockIdx.x * TILE * ITEMS_X + tx;
    float p[ITEMS_X];
    for (int j = 0; j < ITEMS_X; j++) p[j] = 0.0;
    for (int phase = 0; phase < ceil(k / (double)TILE); phase++) {
        as[ty][tx] = row < m && phase * TILE + tx < k ? a[row * k + phase * TILE + tx] : 0.0;
        for (int j = 0; j < ITEMS_X; j++) {
            int col = first + j * TILE;
            bs[ty][tx] = col < n && phase * TILE + ty < k ? b[(phase * TILE + ty) * n + col] : 0.0;
            __syncthreads();
            for (int i = 0; i < TILE; i++) p[j] += as[ty][i] * bs[i][tx];
            __syncthreads();
        }
    }
    for (int j = 0; j < ITEMS_X; j++)
        if (row < m && first + j * TILE < n) c[row * n + first + j * TILE] = p[j];
}
