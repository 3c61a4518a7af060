#include "model/gpu.h"
#include "util/arithmetic.h"

void gpu_derive_unmeasured(Gpu *gpu)
{
#define DERIVE_RATE(key, fallback)                                                                 \
    gpu->rate.key = gpu->is_measured.key ? gpu->rate.key : (fallback);
#define DERIVE_LATENCY(key, fallback)                                                              \
    gpu->latency.key = gpu->is_measured.key ? gpu->latency.key : (fallback);
    GPU_OPTIONAL_RATES(DERIVE_RATE)
    GPU_OPTIONAL_LATENCIES(DERIVE_LATENCY)
}

unsigned gpu_allocate_registers(const Gpu *gpu, size_t group_size, unsigned requested)
{
    const uint64_t available = gpu->size.registers / round_up(MAX(group_size, 1), gpu->size.warp);
    return (unsigned)MIN(MIN(requested, gpu->size.item_registers), available);
}
