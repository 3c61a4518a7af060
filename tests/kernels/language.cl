#define G get_global_id(0)

typedef struct { float scale; int offsets[3]; } Settings;
typedef struct { long low, high; } Pair;
constant char *constant names[] = {"zero", "one"};
constant Settings usual = {2, {1, 2, 3}};

// clean | 3 1 1 3 1 1 <size=12 noinit dump> <size=16 int> 1073741824 10 20 30 => 22 44 66
kernel void struct_by_value(global float *out, Settings settings)
{
    settings.offsets[G] += usual.offsets[G] * settings.scale;
    out[G] = settings.offsets[G] + 10 * (G + 1);
}

inline Pair swapped(Pair pair) { return (Pair){pair.high, pair.low}; }

// clean | 1 1 1 1 1 1 <size=16 long dump> 1 2 => 2 1
kernel void struct_returned(global Pair *pair) { *pair = swapped(*pair); }

// clean | 2 1 1 2 1 1 <size=2 noinit dump> => 101 110
kernel void table_of_strings(global uchar *out) { out[G] = names[G][1]; }

// clean | 2 4 6 1 2 3 <size=32 fill=0 dump> => 3 6 3 2 1 1 0 5
kernel void geometry(global int *out)
{
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) < 1 + 3 + 5)
        return;
    const int answers[] = {get_work_dim(),   get_global_size(2), get_local_size(2), get_num_groups(1),
                           get_group_id(2),  get_global_size(7), get_local_id(7),   get_global_id(2)};
    for (int i = 0; i < 8; i++)
        out[i] = answers[i];
}

// clean | 1 1 1 1 1 1 <size=16 noinit dump> <size=16> 1 2 3 4 <size=8> 0.5 <size=1> -3 => 4.5 -2
kernel void other_arguments(global double *out, int4 v, double d, char c)
{
    out[0] = v.w + d;
    out[1] = v.x + c;
}

// clean | 1 1 1 1 1 1 <size=12 ushort noinit dump> => 15360 15361 31743 31744 1 49152
kernel void half_rounding(global half *out)
{
    vstore_half(1.0001f, 0, out);
    vstore_half_rtp(1.0001f, 1, out);
    vstore_half_rtz(1e6f, 2, out);
    vstore_half(1e6, 3, out);
    vstore_half2((float2)(6e-8f, -2 * vload_half(0, out)), 2, out);
}

// clean | 4 1 1 4 1 1 <size=16 noinit dump> => 7 9 8 7
kernel void switches(global int *out)
{
    int value = 0;
    switch (G) {
    case 1:
        value = 1;
    case 2:
        value += 8;
        break;
    default:
        value = 7;
    }
    out[G] = value;
}

kernel void inner(global int *out) { out[G] += 1; }

// clean | 2 1 1 2 1 1 <size=8 fill=1 dump> => 3 3
kernel void calls_a_kernel(global int *restrict out)
{
#pragma unroll
    for (int i = 0; i < 2; i++)
        inner(out);
}

// clean | 2 1 1 2 1 1 <size=8 range=3:1:4> <size=8 noinit dump> => 4 3
kernel void constant_argument(constant int *in, global int *out) { out[G] = in[1 - G]; }

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;

// unsupported | 1 1 1 1 1 1 <size=4> <size=4 fill=0>
kernel void reads_an_image(read_only image2d_t image, global float *g) // <-
{
    *g = read_imagef(image, nearest, (int2)(0, 0)).x;
}

// clean | 1 1 1 1 1 1 <size=4 fill=0 dump> => 5
kernel void beside_an_image_kernel(global int *g)
{
    *g = 5;
}

// clean | 1 1 1 1 1 1 <size=4 fill=0 dump> => 100000000
kernel void a_long_loop_is_not_endless(global int *g)
{
    int count = 0;
    while (count < 100000000)
        count++;
    *g = count;
}
