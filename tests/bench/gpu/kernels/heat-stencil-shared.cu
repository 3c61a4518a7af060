// Neighbours inside the block come from shared memory.
__global__ void heat_step(const float *now, float *next, int nx, int ny, int nz)
{
    __shared__ float s[BLOCK_Z][BLOCK_Y][BLOCK_X];
    int i = threadIdx.x, j = threadIdx.y, k = threadIdx.z;
    int x = blockIdx.x * BLOCK_X + i, y = blockIdx.y * BLOCK_Y + j, z = blockIdx.z * BLOCK_Z + k;
    bool inside = x < nx && y < ny && z < nz;
    long at = ((long)z * ny + y) * nx + x;
    float c = s[k][j][i] = inside ? now[at] : 0;
    __syncthreads();
    if (!inside) return;
    float w = x == 0 ? c : i > 0 ? s[k][j][i - 1] : now[at - 1];
    float e = x == nx - 1 ? c : i < BLOCK_X - 1 ? s[k][j][i + 1] : now[at + 1];
    float n = y == 0 ? c : j > 0 ? s[k][j - 1][i] : now[at - nx];
    float so = y == ny - 1 ? c : j < BLOCK_Y - 1 ? s[k][j + 1][i] : now[at + nx];
    float d = z == 0 ? c : k > 0 ? s[k - 1][j][i] : now[at - nx * ny];
    float u = z == nz - 1 ? c : k < BLOCK_Z - 1 ? s[k + 1][j][i] : now[at + nx * ny];
    next[at] = c + RATE * (w + e + n + so + d + u - 6.0 * c);
}
