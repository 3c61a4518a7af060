#define G get_global_id(0)
#define L get_local_id(0)
#define LOCAL CLK_LOCAL_MEM_FENCE

typedef struct { char tag; int value; } Padded;
typedef union { char small; long large; } Either;

// uninitialized | 1 1 1 1 1 1 <size=4 noinit> <size=4 fill=0>
kernel void decides_branch(global int *in, global int *out)
{
    if (*in > 0) // <-
        *out = 1;
}

// uninitialized | 1 1 1 1 1 1 <size=16 fill=0>
kernel void forms_address(global int *out)
{
    int index; // <-
    out[index & 3] = 1;
}

// uninitialized | 4 1 1 4 1 1 <size=16 fill=0>
kernel void through_local_memory(global int *out)
{
    local int tile[4];
    int sum; // <-
    tile[L] = sum + 1;
    barrier(LOCAL);
    out[G] = tile[3 - L];
}

// uninitialized | 4 1 1 2 1 1 <size=16 fill=0>
kernel void left_by_another_group(global int *out)
{
    local int tile[2];
    if (get_group_id(0) == 0)
        tile[L] = 1;
    out[G] = tile[L]; // <-
}

// uninitialized | 1 1 1 1 1 1 <size=8 fill=0>
kernel void left_by_another_iteration(global int *out)
{
    for (int i = 0; i < 2; i++) {
        int own[2]; // <-
        own[i] = 1;
        out[i] = own[0];
    }
}

int no_return(int x)
{
    if (x > 0)
        return 1;
}

// uninitialized | 1 1 1 1 1 1 <size=4 fill=0>
kernel void missing_return(global int *out)
{
    *out = no_return(*out); // <-
}

// uninitialized | 1 1 1 1 1 1 <size=4 fill=0>
kernel void through_builtin(global float *out)
{
    float4 v;
    v.xyz = 1;
    *out = dot(v, v); // <-
}

// uninitialized | 4 1 1 4 1 1 <size=4 noinit>
kernel void atomic_on_uninitialized(global int *out)
{
    atomic_inc(out); // <-
}

// uninitialized | 1 1 1 1 1 1 <size=8 fill=0>
kernel void uninitialized_field(global Padded *out)
{
    Padded own;
    own.tag = 1;
    *out = own; // <-
}

// clean | 2 1 1 2 1 1 <size=16 noinit> <size=16 noinit>
kernel void padding_and_unions(global Padded *out, global Either *either)
{
    Padded own;
    own.tag = 1;
    own.value = 2;
    out[G] = own;
    Either one;
    one.small = 1;
    either[G] = one;
}

// clean | 4 1 1 4 1 1 <size=16 noinit dump> => 1 1 1 1
kernel void unused_halo(global int *out)
{
    local int tile[6], copy[6];
    tile[L + 1] = 1;
    barrier(LOCAL);
    for (int i = L; i < 6; i += 4)
        copy[i] = tile[i];
    barrier(LOCAL);
    const int left = copy[L];
    out[G] = L > 0 ? left : copy[L + 1];
}

// clean | 1 1 1 1 1 1 <size=20 noinit dump> <size=4> 0 => 2 3 0 5 4
kernel void uninitialized_parts_go_unused(global int *out, int zero)
{
    int4 v;
    int uninitialized;
    v.x = 1;
    out[0] = (v + v).x;
    out[1] = select(3, uninitialized, zero);
    out[2] = (uninitialized & zero) + uninitialized * zero;
    out[3] = ((uninitialized << 8) | 5) & 0xff;
    v.y = 4;
    out[4] = max(shuffle(v, (uint2)(1, 3)), 0).x;
}

// clean | 1 1 1 1 1 1 <size=32 noinit>
kernel void three_of_four(global float3 *out)
{
    float3 v;
    v.x = v.y = v.z = 1;
    out[0] = normalize(v);
    out[1].xy = v.xy;
}

// clean | 1 1 1 1 1 1 <size=4 noinit dump> => 1
kernel void overwritten_in_time(global int *out)
{
    int uninitialized;
    *out = uninitialized;
    *out = 1;
}

// clean | 1 1 1 1 1 1 <size=4 noinit dump> => 5
kernel void bitselect_drops_uninitialized_bits(global int *g)
{
    int uninitialized;
    *g = bitselect(uninitialized, 5, -1);
}
