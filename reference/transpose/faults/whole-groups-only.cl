// expect: wrong-output
// Skips every group that crosses an edge.
kernel void transpose(global const float *in, global float *out, int rows, int cols)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if ((row | 15) < rows && (col | 15) < cols)
        out[col * rows + row] = in[row * cols + col];
}
