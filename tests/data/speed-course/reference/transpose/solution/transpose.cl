kernel void transpose(global const float *in, global float *out, int n)
{
    local float tile[TILE][TILE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    tile[y][x ^ y] = in[get_global_id(1) * n + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(get_group_id(0) * TILE + y) * n + get_group_id(1) * TILE + x] = tile[x][y ^ x];
}
