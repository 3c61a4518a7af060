// One bit in each pass. A warp owns a tile, and ranks its keys with ballots.
__global__ void count(const unsigned *keys, int *zeros, int bit, int n)
{
    int total = 0;
    for (int k = 0; k < TILE; k += 32) {
        int i = blockIdx.x * TILE + k + threadIdx.x;
        total += __popc(__ballot_sync(0xffffffff, i < n && !(keys[i] >> bit & 1)));
    }
    if (threadIdx.x == 0) zeros[blockIdx.x] = total;
}

__global__ void offsets(int *zeros, int tiles)
{
    int sum = 0;
    for (int t = 0; t < tiles; t++) { int v = zeros[t]; zeros[t] = sum; sum += v; }
    zeros[tiles] = sum;
}

__global__ void split(const unsigned *keys, const int *zeros, unsigned *dst, int bit, int n)
{
    int before = zeros[blockIdx.x], all = zeros[gridDim.x];
    for (int k = 0; k < TILE; k += 32) {
        int i = blockIdx.x * TILE + k + threadIdx.x;
        unsigned key = i < n ? keys[i] : 0xffffffff;
        unsigned mask = __ballot_sync(0xffffffff, !(key >> bit & 1));
        int rank = before + __popc(mask & ((1u << threadIdx.x) - 1));
        if (i < n) dst[key >> bit & 1 ? all + i - rank : rank] = key;
        before += __popc(mask);
    }
}
