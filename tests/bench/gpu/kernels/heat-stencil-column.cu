// A thread walks through a whole column.
#define BLOCK_Z 1
__global__ void heat_step(const float *now, float *next, int nx, int ny, int nz)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= nx || y >= ny) return;
    for (int z = 0; z < nz; z++) {
        const float *p = now + (size_t)z * nx * ny;
        float c = p[y * nx + x];
        float sum = p[y * nx + max(x - 1, 0)] + p[y * nx + min(x + 1, nx - 1)] + p[max(y - 1, 0) * nx + x] + p[min(y + 1, ny - 1) * nx + x];
        sum += z > 0 ? p[y * nx + x - nx * ny] : c;
        sum += z < nz - 1 ? p[y * nx + x + nx * ny] : c;
        next[(size_t)z * nx * ny + y * nx + x] = c + RATE * (sum - 6 * c);
    }
}
