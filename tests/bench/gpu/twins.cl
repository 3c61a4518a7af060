// Kernels that also compile as CUDA, through twins.cu. Each runs 256 groups of 256 work-items.
#define G ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define TWIN(name) kernel void name(global const float *in, global float *out)
#define SCATTER(i) (((unsigned)(i) * 2654435761U * ((unsigned)(i) | 1)) >> 12)

// Fills the tile, and reads it back at `index`.
#define THROUGH_TILE(Type, index)                                                                  \
    local Type tile[1056];                                                                         \
    for (int i = L; i < 1056; i += 256)                                                            \
        tile[i] = ((global const Type *)in)[i];                                                    \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    ((global Type *)out)[G] = tile[index];

TWIN(coalesced) { out[G] = in[G]; }
TWIN(shifted) { out[G + 3] = in[G + 1]; }
TWIN(every_second) { out[G] = in[2 * G]; }
TWIN(columns) { out[L * 256 + G / 256] = in[G]; }
TWIN(broadcast) { out[G] = in[G / 64]; }
TWIN(gathered) { out[G] = in[SCATTER(G) % 512]; }
TWIN(bytes) { ((global char *)out)[G] = ((global const char *)in)[3 * G]; }
TWIN(quads) { ((global float4 *)out)[G] = ((global const float4 *)in)[G]; }
TWIN(divergent) { if (L % 3 == 0) out[G] = in[5 * G]; }
TWIN(ragged) { for (int i = 0; i <= L % 7; i++) out[i * 65536 + G] = in[i * 65536 + G]; }
TWIN(tile_rows) { THROUGH_TILE(float, 255 - L) }
TWIN(tile_pairs) { THROUGH_TILE(float, 2 * L) }
TWIN(tile_columns) { THROUGH_TILE(float, L % 32 * 32 + L / 32) }
TWIN(tile_padded) { THROUGH_TILE(float, L % 32 * 33 + L / 32) }
TWIN(tile_random) { THROUGH_TILE(float, SCATTER(G) % 1024) }
TWIN(tile_doubles) { THROUGH_TILE(float2, 2 * L) }
TWIN(tile_quads) { THROUGH_TILE(float4, L % 16) }
TWIN(tile_shared_quads) { THROUGH_TILE(float4, L / 16) }
TWIN(tile_quad_columns) { THROUGH_TILE(float4, 4 * L) }

TWIN(tile_stores)
{
    local float tile[1024];
    tile[4 * L] = in[G];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = tile[4 * (255 - L)];
}
