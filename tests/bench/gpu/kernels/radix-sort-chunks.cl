// Each work-item counts and moves a chunk of keys, with its counters in a private array.
#define R (1 << BITS)
__kernel void count(__global const uint *keys, __global int *table, int shift, int chunks, int n)
{
    int t = get_global_id(0);
    if (t >= chunks) return;
    int c[R];
    for (int d = 0; d < R; d++) c[d] = 0;
    for (int i = t * CHUNK; i < (t + 1) * CHUNK && i < n; i++) c[(keys[i] >> shift) % R]++;
    for (int d = 0; d < R; d++) table[d * chunks + t] = c[d];
}

__kernel void scan(__global int *table, int size)
{
    __local int part[256];
    int l = get_local_id(0), each = (size + 255) / 256, sum = 0;
    for (int i = l * each; i < min(size, (l + 1) * each); i++) sum += table[i];
    part[l] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (int k = 0; k < l; k++) sum += part[k];
    for (int i = l * each; i < min(size, (l + 1) * each); i++) { int v = table[i]; table[i] = sum; sum += v; }
}

__kernel void move(__global const uint *keys, __global const int *table, __global uint *dst, int shift, int chunks, int n)
{
    int t = get_global_id(0);
    if (t >= chunks) return;
    int c[R];
    for (int d = 0; d < R; d++) c[d] = table[d * chunks + t];
    for (int i = t * CHUNK; i < (t + 1) * CHUNK && i < n; i++) dst[c[(keys[i] >> shift) % R]++] = keys[i];
}
