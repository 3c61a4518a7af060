#define G get_global_id(0)
#define L get_local_id(0)

typedef struct { int values[4]; int after; } Record;
constant int table[3] = {5, 6, 7};

// out-of-bounds | 2 1 1 2 1 1 <size=8 fill=0> <size=8 fill=0>
kernel void before_the_start(global int *in, global int *out)
{
    out[G] = in[(int)G - 1]; // <-
}

// out-of-bounds | 4 1 1 4 1 1 <size=16 fill=0>
kernel void constant_table(global int *out)
{
    out[G] = table[G]; // <-
}

// out-of-bounds | 4 1 1 4 1 1 <size=12>
kernel void local_argument(local int *tile)
{
    tile[L] = 1; // <-
}

// out-of-bounds | 1 1 1 1 1 1 <size=4 fill=0>
kernel void private_array(global int *out)
{
    int own[4];
    for (int i = 0; i <= 4; i++)
        own[i] = i; // <-
    out[0] = own[1];
}

// out-of-bounds | 1 1 1 1 1 1 <size=4> 2
kernel void private_array_by_pointer(int n)
{
    int first[2], second[2];
    int *chosen = n > 1 ? first : second;
    chosen[n] = 1; // <-
}

// out-of-bounds-note | 4 1 1 4 1 1
kernel void into_next_row(void)
{
    local int tile[3][3];
    tile[0][L] = 1; // <-
}

// clean | 9 1 1 9 1 1
kernel void rows_as_one_array(void)
{
    local int tile[3][3];
    ((local int *)tile)[L] = 1;
}

// out-of-bounds | 1 1 1 1 1 1 <size=40 fill=0> <size=4> 4
kernel void into_next_field(global Record *records, int i)
{
    records->values[i] = 1; // <-
}

// clean | 1 1 1 1 1 1 <size=4 noinit dump> => 4
kernel void one_past_the_end(global int *out)
{
    Record record = {{1, 2, 3, 4}, 5};
    const int *end = &record.values[4];
    *out = end[-1];
}

// out-of-bounds | 2 1 1 2 1 1 <size=28 fill=0>
kernel void vector_straddles_end(global float *g)
{
    ((global float4 *)g)[G] = 1; // <-
}

// out-of-bounds | 1 1 1 1 1 1 <size=64 fill=0>
kernel void misaligned_vector(global float *g)
{
    *(global float4 *)(g + 1) = 1; // <-
}

// clean | 1 1 1 1 1 1 <size=20 fill=0 dump> => 0 1 1 1 1
kernel void unaligned_vstore(global float *g) { vstore4((float4)1, 0, g + 1); }

// out-of-bounds | 1 1 1 1 1 1 <null>
kernel void null_argument(global int *g)
{
    g[3] = 1; // <-
}

// clean | 1 1 1 1 1 1 <null> <size=4 fill=0 dump> => 2
kernel void null_is_tested(global int *optional, global int *out) { *out = optional ? *optional : 2; }

// out-of-bounds | 1 1 1 1 1 1
kernel void wild_pointer(void)
{
    atomic_inc((global int *)0x7ffe12345678UL); // <-
}

// changed-input | 1 1 1 1 1 1 <size=4 fill=0 ro>
kernel void read_only_buffer(global int *g)
{
    *g = 1; // <-
}

// out-of-bounds | 1 1 1 1 1 1 <size=4 fill=0 wo>
kernel void write_only_buffer(global int *g)
{
    *g += 1; // <-
}

// division-by-zero | 2 1 1 2 1 1 <size=16 fill=1>
kernel void divides_by_zero(global int2 *g)
{
    g[G] %= (int2)(1, G); // <-
}

// clean | 1 1 1 1 1 1 <size=12 dump> -2147483648 -1 0 => -2147483648 -1 0
kernel void division_overflows(global int *g)
{
    g[2] = g[0] % g[1];
    g[0] /= g[1];
}

// clean | 1 1 1 1 1 1 <size=4 fill=0> <size=4> 1000000
kernel void lane_and_cast_out_of_range(global int *g, int far)
{
    const int4 v = 1;
    if ((int)(far * 1e30f) + v[far] == 12345)
        *g = 1;
}

typedef struct { int first, second; } Couple;

// out-of-bounds | 1 1 1 1 1 1 <size=32 fill=0>
kernel void misaligned_struct(global char *g)
{
    const Couple couple = {1, 2};
    *(global Couple *)(g + 1) = couple; // <-
}

constant int weights[2][3] = {{1, 2, 3}, {4, 5, 6}};
typedef struct { int cells[2][2]; int after; } Matrix;
typedef struct { int before; int cells[2][2]; } TaggedMatrix;

// out-of-bounds-note | 6 1 1 6 1 1 <size=24 noinit dump> => 1 2 3 4 5 6
kernel void flat_constant_index(global int *out) { out[G] = weights[0][G]; }

// out-of-bounds | 7 1 1 7 1 1 <size=28 noinit>
kernel void flat_index_leaves_constant_array(global int *out)
{
    out[G] = weights[0][G]; // <-
}

// out-of-bounds-note | 1 1 1 1 1 1 <size=4 noinit dump> => 6
kernel void flat_private_index(global int *out)
{
    int cube[2][2][2];
    for (int i = 0; i < 8; i++)
        cube[0][0][i] = i;
    *out = cube[1][1][0];
}

// out-of-bounds-note | 1 1 1 1 1 1 <size=4 noinit dump> <size=4> -1 => 3
kernel void into_previous_row(global int *out, int column) { *out = weights[1][column]; }

// out-of-bounds | 4 1 1 4 1 1
kernel void past_the_last_row(void)
{
    local int tile[3][3];
    tile[2][L] = 1; // <-
}

// out-of-bounds-note | 4 1 1 4 1 1 <size=16 noinit dump> => 0 1 2 3
kernel void flat_index_through_row_pointer(global int *out)
{
    global int (*rows)[2] = (global int (*)[2])out;
    rows[0][G] = G;
}

// out-of-bounds | 5 1 1 5 1 1 <size=16 noinit>
kernel void row_pointer_leaves_buffer(global int *out)
{
    global int (*rows)[2] = (global int (*)[2])out;
    rows[0][G] = G; // <-
}

void clear_cell(local int rows[][2], int index) { rows[0][index] = 0; }

// out-of-bounds-note | 4 1 1 4 1 1
kernel void flat_index_in_helper(void)
{
    local int tile[2][2];
    clear_cell(tile, L);
}

// out-of-bounds-note | 4 1 1 4 1 1
kernel void flat_index_of_structs(void)
{
    local Couple grid[2][2];
    grid[0][L].second = 1;
}

// out-of-bounds-note | 4 1 1 4 1 1 <size=20 fill=0>
kernel void flat_index_inside_member(global Matrix *matrix)
{
    local Matrix first;
    local TaggedMatrix second;
    Matrix third;
    matrix->cells[0][G] = first.cells[0][G] = second.cells[0][G] = third.cells[0][G] = 1;
}

// out-of-bounds | 5 1 1 5 1 1 <size=20 fill=0>
kernel void flat_index_leaves_global_member(global Matrix *matrix)
{
    matrix->cells[0][G] = 1; // <-
}

// out-of-bounds | 5 1 1 5 1 1
kernel void flat_index_leaves_local_member(void)
{
    local Matrix matrix;
    matrix.cells[0][L] = 1; // <-
}

// out-of-bounds | 1 1 1 1 1 1 <size=4> -3
kernel void index_before_local_member(int column)
{
    local TaggedMatrix matrices[2];
    matrices[1].cells[1][column] = 1; // <-
}

// out-of-bounds | 1 1 1 1 1 1 <size=4> 4
kernel void index_leaves_private_member(int i)
{
    Record records[2];
    records[0].values[i] = 1; // <-
}

// out-of-bounds | 1 1 1 1 1 1 <size=4> 4
kernel void index_leaves_member_of_local_array(int i)
{
    local Record records[2];
    records[1].values[i] = 1; // <-
}

// data-race | 2 1 1 2 1 1
kernel void row_overflow_races_with_next_row(void)
{
    local int tile[3][2];
    for (int column = 0; column < 3; column++)
        tile[L][column] = L; // <-
}

// out-of-bounds | 1 1 1 1 1 1
kernel void constant_index_leaves_private_array(void)
{
    Couple couples[2];
    (couples + 2)[-1].second = 1;
    (couples + 1)[1].first = 1; // <-
}
