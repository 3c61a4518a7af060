// Each work-item moves a block of ITEMS_X by ITEMS_Y elements, with no local memory.
kernel __attribute__((reqd_work_group_size(WIDE, HIGH, 1)))
void transpose(global const float *in, global float *out, int rows, int cols)
{
    for (int c = 0; c < ITEMS_X; c++) {
        for (int r = 0; r < ITEMS_Y; r++) {
            const int col = get_global_id(0) * ITEMS_X + c;
            const int row = get_global_id(1) * ITEMS_Y + r;
            if (row < rows && col < cols)
                out[col * rows + row] = in[row * cols + col];
        }
    }
}
