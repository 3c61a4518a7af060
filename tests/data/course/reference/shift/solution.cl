// Tests define BODY or WEIGHTS ahead of this text to make other kernels of it.
#define SYNC barrier(CLK_LOCAL_MEM_FENCE);
#define THROUGH(slot, other) tile[slot] = in[i]; SYNC out[i] = tile[other] * weights[0];
#define DIRECT(j) out[j] = in[(j) ^ 1] * weights[0];
#define ALONE for (int j = 0; j < n; j++) DIRECT(j)
#ifndef BODY
#define BODY THROUGH(l, l ^ 1)
#endif
#ifndef WEIGHTS
#define WEIGHTS constant
#endif

kernel void shift(global const int *in, WEIGHTS const int *weights, global int *out, int n)
{
    volatile local int tile[512];
    const int i = get_global_id(0);
    const int l = get_local_id(0);
    BODY
}
