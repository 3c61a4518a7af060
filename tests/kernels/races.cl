// Each kernel follows a line with its verdict and its launch, and "<-" marks a line that the
// finding must name. After "=>" come the values of the buffer marked "dump".
#define G get_global_id(0)
#define L get_local_id(0)
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE

typedef struct { int a; char b; char c; } Fields;

// clean | 100 1 1 100 1 1 <size=8 fill=0 dump> => 50 50
kernel void atomic_counts(global int *g) { atomic_add(&g[G % 2], 1); }

// data-race | 2 1 1 2 1 1 <size=8 fill=0>
kernel void volatile_neighbours(global int *g)
{
    volatile local int s[2];
    s[L] = 1;
    g[G] = s[0]; // <-
}

// data-race | 4 1 1 2 1 1 <size=16 fill=0>
kernel void barrier_between_groups(global int *g)
{
    g[G] = 1;
    barrier(GLOBAL);
    int other = g[3 - G]; // <-
}

// clean | 4 1 1 4 1 1 <size=16 range=1:1:4 dump> => 4 3 2 1
kernel void global_reverse(global int *g)
{
    const int other = g[3 - G];
    barrier(GLOBAL);
    g[G] = other;
}

// data-race | 2 1 1 2 1 1 <size=4 fill=0>
kernel void first_reader_writes_later(global int *g)
{
    const int seen = g[0];
    barrier(LOCAL);
    if (L == 0)
        g[0] = seen + 1; // <-
}

// data-race | 4 1 1 4 1 1 <size=4 fill=0>
kernel void atomic_against_store(global int *g)
{
    if (G == 0)
        g[0] = 0; // <-
    atomic_inc(g);
}

// data-race | 4 1 1 4 1 1 <size=4 fill=0> <size=16 fill=0>
kernel void atomic_against_read(global int *g, global int *out)
{
    atomic_inc(g);
    out[G] = g[0]; // <-
}

// data-race | 2 1 1 2 1 1 <size=16 fill=0>
kernel void components(global float4 *v)
{
    if (G == 0)
        v->x = 1; // <-
    else
        v->y = 2;
}

// clean | 3 1 1 3 1 1 <size=8 fill=0>
kernel void struct_fields(global Fields *f)
{
    if (G == 0) f->a = 1;
    if (G == 1) f->b = 2;
    if (G == 2) f->c = 3;
}

// data-race | 2 1 1 2 1 1 <size=16 fill=0>
kernel void struct_copy_against_field(global Fields *f)
{
    if (G == 0)
        f[1] = f[0]; // <-
    else
        f[0].c = 3;
}

// data-race | 2 1 1 1 1 1 <size=32 fill=0>
kernel void one_byte_of_a_vector(global int4 *v)
{
    if (G == 0)
        v[1] = 7;
    else
        ((global char *)v)[31] = 1; // <-
}

// data-race | 2 1 1 2 1 1 <size=32 fill=0>
kernel void overlapping_vstore(global float *g)
{
    vstore4((float4)(G), 0, g + 3 * G); // <-
}

// clean | 2 1 1 2 1 1 <size=24 noinit dump> => 0 0 0 1 1 1
kernel void packed_vstore3(global float *g) { vstore3((float3)(G), G, g); }

// data-race | 2 1 1 2 1 1 <size=4 fill=1>
kernel void same_value_but_read(global int *flag)
{
    if (G == 0 && *flag) // <-
        return;
    *flag = 1;
}

// data-race | 4 1 1 2 1 1 <size=4 fill=0>
kernel void each_group_resets_flag(global int *flag)
{
    if (L == 0)
        *flag = 0; // <-
    barrier(GLOBAL);
    *flag = 1;
}

// data-race | 2 1 1 2 1 1 <size=4 fill=0>
kernel void second_result_races(global float *g)
{
    sincos((float)G, g); // <-
}

// data-race | 1 1 2 1 1 1 <size=4 fill=0>
kernel void groups_in_depth(global int *g)
{
    g[G] = get_global_id(2); // <-
}

void bump(global int *counter)
{
    (*counter)++; // <-
}
// data-race | 2 1 1 1 1 1 <size=4 fill=0> <size=4 fill=0>
kernel void through_chosen_pointer(global int *a, global int *b) { bump(G < 5 ? b : a); }

typedef struct { global int *target; } Handle;
// data-race | 2 1 1 2 1 1 <size=8 fill=0>
kernel void through_stored_pointer(global int *g)
{
    Handle handle = {g};
    const int seen = g[1]; // <-
    handle.target[G] = seen + 1;
}
