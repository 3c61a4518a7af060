// A selection sort that stops at the middle.
__global__ void median_filter(const unsigned char *in, unsigned char *out, int rows, int cols)
{
    const int side = 2 * RADIUS + 1;
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= cols || y >= rows) return;
    PIXEL v[side * side];
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            v[j * side + i] = in[(size_t)min(max(y + j - RADIUS, 0), rows - 1) * cols + min(max(x + i - RADIUS, 0), cols - 1)];
    for (int a = 0; a <= side * side / 2; a++) {
        int smallest = a;
        for (int b = a + 1; b < side * side; b++)
            if (v[b] < v[smallest]) smallest = b;
        PIXEL t = v[a]; v[a] = v[smallest]; v[smallest] = t;
    }
    out[y * cols + x] = v[side * side / 2];
}
