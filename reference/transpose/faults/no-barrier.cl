// expect: data-race
kernel void transpose(global const float *in, global float *out, int rows, int cols)
{
    local float tile[16][17];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int first_col = get_group_id(0) * 16;
    const int first_row = get_group_id(1) * 16;

    if (first_row + y < rows && first_col + x < cols)
        tile[y][x] = in[(first_row + y) * cols + first_col + x];
    if (first_col + y < cols && first_row + x < rows)
        out[(first_col + y) * rows + first_row + x] = tile[x][y];
}
