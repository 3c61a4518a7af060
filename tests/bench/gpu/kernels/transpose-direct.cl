kernel __attribute__((reqd_work_group_size(WIDE, HIGH, 1)))
void transpose(global const float *in, global float *out, int rows, int cols)
{
    const int col = get_global_id(0);
    const int row = get_global_id(1);
    if (row < rows && col < cols)
        out[col * rows + row] = in[row * cols + col];
}
