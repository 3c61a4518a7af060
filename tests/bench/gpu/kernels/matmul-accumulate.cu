// SUM is the output itself, a double or a float.
__global__ void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
    size_t col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m && col < n) {
        size_t at = row * n + col;
        float &output = c[at];
        double wide;
        float narrow;
        SUM = 0.0;
        for (size_t i = 0; i < k; i++) SUM += a[row * k + i] * b[i * n + col];
        c[at] = SUM;
    }
}
