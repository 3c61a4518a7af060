// Stops at the first pixel that has the median's rank.
__device__ int get_pixel(const unsigned char *in, int r, int c, int rows, int cols)
{
    r = r < 0 ? 0 : r >= rows ? rows - 1 : r;
    c = c < 0 ? 0 : c >= cols ? cols - 1 : c;
    return in[r * cols + c];
}

__global__ void median_filter(const unsigned char *in, unsigned char *out, int rows, int cols)
{
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    int w[25];
    for (int k = 0; k < 25; k++) w[k] = get_pixel(in, r + k / 5 - 2, c + k % 5 - 2, rows, cols);
    for (int k = 0; k < 25; k++) {
        int less = 0, equal = 0;
        for (int m = 0; m < 25; m++) { less += w[m] < w[k]; equal += w[m] == w[k]; }
        if (less <= 12 && less + equal > 12) { out[r * cols + c] = w[k]; break; }
    }
}
