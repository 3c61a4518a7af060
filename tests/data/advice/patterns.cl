// One kind of waste in each kernel, most with a counterpart that follows the advice. Each kernel
// takes two buffers of N x N floats, and a table of 256.
#define N 2048
#define KERNEL(name) kernel void name(global const float *in, global float *out, global const float *table)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define LX ((int)get_local_id(0))
#define LY ((int)get_local_id(1))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

KERNEL(copy_vectors) { ((global float4 *)out)[X] = ((global const float4 *)in)[X]; }
KERNEL(copy_elements) { out[X] = in[X]; }
KERNEL(copy_rows) { out[Y * N + X] = in[Y * N + X]; }
KERNEL(copy_columns) { out[X * N + Y] = in[X * N + Y]; }
KERNEL(copy_ranges) { for (int i = 0; i < 16; i++) out[X * 16 + i] = in[X * 16 + i]; }
KERNEL(copy_interleaved)
{
    for (int i = 0; i < 16; i++)
        out[(X - LX) * 16 + i * 256 + LX] = in[(X - LX) * 16 + i * 256 + LX];
}
KERNEL(copy_unaligned_vectors) { vstore4(vload4(X, in), X, out); }
KERNEL(fill_column) { out[X % N * N + X / N] = 0; }
KERNEL(scatter) { out[(uint)X * 2654435761u % (N * N) ^ X >> 3 & 0x5a5a5] = in[X]; }
KERNEL(transpose) { out[X * N + Y] = in[Y * N + X]; }

typedef struct {
    float x, y, z, mass, speed[4];
} Particle;

kernel void read_field(global const Particle *in, global float *out, global const float *table)
{
    out[X] = in[X].mass;
}

#define TRANSPOSE_TILE(name, side, row_length)                                                     \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        local float tile[side][row_length];                                                        \
        for (int i = LY; i < side; i += get_local_size(1))                                         \
            tile[i][LX] = in[(get_group_id(1) * side + i) * N + X];                                \
        SYNC;                                                                                      \
        for (int i = LY; i < side; i += get_local_size(1))                                         \
            out[(X - LX + i) * N + get_group_id(1) * side + LX] = tile[LX][i];                     \
    }
TRANSPOSE_TILE(tile_32_32, 32, 32)
TRANSPOSE_TILE(tile_32_33, 32, 33)
TRANSPOSE_TILE(tile_16_17, 16, 17)

KERNEL(tile_written_by_columns)
{
    local float tile[32][33];
    tile[LY][LX] = in[Y * N + X];
    SYNC;
    out[X * N + Y] = tile[LY][31 - LX];
}

#define SUM_TILE(name, type, row_length, element)                                                  \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        local type tile[64][row_length];                                                           \
        for (int i = LY * get_local_size(0) + LX; i < 64 * row_length; i += 256)                   \
            tile[i / row_length][i % row_length] = 1;                                              \
        SYNC;                                                                                      \
        float sum = 0;                                                                             \
        for (int i = 0; i < 256; i++)                                                              \
            sum += ((volatile local type *)element)[0];                                            \
        if (sum < 0)                                                                               \
            out[0] = sum;                                                                          \
    }
SUM_TILE(sum_padded_columns, float, 17, &tile[LX + i % 4][LY])
SUM_TILE(sum_with_stride, float, 128, &tile[i % 64][LX % 32 * 4])
SUM_TILE(sum_consecutive, float, 128, &tile[i % 64][LX % 32])

KERNEL(multiply)
{
    float sum = 0;
    for (int i = 0; i < 64; i++)
        sum += in[Y * N + i] * in[(N / 2 + i) * N + X];
    out[Y * N + X] = sum;
}

KERNEL(accumulate_in_memory) { for (int i = 0; i < 32; i++) out[X] += in[i * N * 64 + X]; }
KERNEL(accumulate_in_register)
{
    float sum = 0;
    for (int i = 0; i < 32; i++)
        sum += in[i * N * 64 + X];
    out[X] = sum;
}

kernel void table_by_lane(global const float *in, global float *out, constant float *table)
{
    const float x = in[X];
    float sum = 0;
    for (int i = 0; i < 128; i++)
        sum = sum * x + table[i + LX % 8];
    out[X] = sum;
}

KERNEL(weigh_tile)
{
    volatile local float tile[512];
    tile[LX] = tile[LX + 256] = 1;
    SYNC;
    float sum = 0;
    for (int i = 0; i < 128; i++)
        sum += table[i] * (tile[LX + i] + tile[LX + i + 1] + tile[LX + i + 2]);
    if (sum < 0)
        out[0] = sum;
}

KERNEL(count_large_bytes)
{
    int count = 0;
    for (int i = X; i < 4 * N * N; i += get_global_size(0))
        count += ((global const uchar *)in)[i] > 127;
    out[X] = count;
}

KERNEL(count_globally) { atomic_inc((global int *)out + X % 4); }
KERNEL(count_locally)
{
    local int counts[4];
    if (LX < 4)
        counts[LX] = 0;
    SYNC;
    for (int i = 0; i < 64; i++)
        atomic_add(&counts[(LX + i) % 4], i);
    SYNC;
    if (LX < 4)
        out[get_group_id(0) * 4 + LX] = counts[LX];
}

KERNEL(index_private_array)
{
    float values[16];
    for (int i = 0; i < 16; i++)
        values[i] = in[X] + i;
    for (int i = 0; i < 16; i++)
        values[(X + i) % 16] += 1;
    out[X] = values[X % 16];
}

#define ITERATE(name, type, condition, step)                                                       \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        type x = in[X];                                                                            \
        const int divisor = table[0];                                                              \
        if (condition)                                                                             \
            for (int i = 0; i < 200; i++)                                                          \
                x = step;                                                                          \
        out[X] = x;                                                                                \
    }
ITERATE(iterate, float, true, x * x + 0.25f)
ITERATE(iterate_every_fourth, float, LX % 4 == 0, x * x + 0.25f)
ITERATE(iterate_first_quarter, float, LX < 64, x * x + 0.25f)
ITERATE(iterate_in_one_item, float, LX == 0, x * x + 0.25f)
ITERATE(iterate_doubles, double, true, x * x + 0.25)
ITERATE(iterate_divisions, int, true, (x + 7 * i) / divisor)
ITERATE(iterate_powers, float, true, pow(x, 1.5f))

KERNEL(copy_in_one_group) { for (int i = X; i < N * 64; i += 256) out[i] = in[i]; }
KERNEL(copy_in_first_group)
{
    for (int i = LX; get_group_id(0) == 0 && i < N * 64; i += 256)
        out[i] = in[i];
}
