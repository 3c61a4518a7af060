// No local memory: each work-item transposes a 4 x 4 block in registers.
#define ITEMS_X 4
#define ITEMS_Y 4

kernel __attribute__((reqd_work_group_size(8, 8, 1)))
void transpose(global const float *in, global float *out, int rows, int cols)
{
    const int left = get_global_id(0) * ITEMS_X;
    const int top = get_global_id(1) * ITEMS_Y;

    float block[ITEMS_Y][ITEMS_X];
    for (int r = 0; r < ITEMS_Y; r++) {
        for (int c = 0; c < ITEMS_X; c++)
            block[r][c] = in[min(top + r, rows - 1) * cols + min(left + c, cols - 1)];
    }
    for (int c = 0; c < ITEMS_X; c++) {
        for (int r = 0; r < ITEMS_Y; r++) {
            if (top + r < rows && left + c < cols)
                out[(left + c) * rows + top + r] = block[r][c];
        }
    }
}
