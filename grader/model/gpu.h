// The sizes, rates and latencies of the GPU that profiles and forecasts model.
#pragma once

#include <glib.h>

#define GPU_MAX_WARP 64
#define GPU_MAX_BANKS 64

// Increment FORECAST_MODEL with any change to the counts or their costs. A stored forecast is
// compared only with forecasts of its own model, so the first model must keep its results.
#define FIRST_FORECAST_MODEL 1
#define FORECAST_MODEL 2

// Rates are for the entire GPU, in events per second. Latencies are in seconds.
// clang-format off
#define GPU_SIZES(X) \
    X(multiprocessors) X(schedulers) X(warp) X(banks) X(bank_bytes) X(sector_bytes) X(line_bytes) \
    X(slice_bytes) X(widest_access) X(lines_a_pass) \
    X(resident_items) X(resident_groups) X(registers) X(item_registers) \
    X(local_bytes) X(l1_bytes) X(l2_bytes)
#define GPU_RATES(X) \
    X(memory_bytes) X(stray_reads) X(stray_writes) \
    X(l2_reads) X(l2_read_lines) X(l2_writes) X(l2_write_lines) \
    X(passes) X(local_atomic_passes) X(constant_passes) X(atomic_sectors) X(hot_atomics) \
    X(operations) X(doubles) X(divisions) X(functions) X(barriers) X(groups)
#define GPU_LATENCIES(X) \
    X(launch) X(memory) X(l2) X(l1) X(local) X(operation) X(barrier) X(group)
// A description may lack these. Each has the expression in a Gpu `gpu` that then replaces it.
#define GPU_OPTIONAL_RATES(X) \
    X(integers, gpu->rate.operations / 2) \
    X(conversions, gpu->rate.operations / 8) \
    X(hot_swaps, gpu->rate.hot_atomics / 2) \
    X(private_writes, gpu->rate.l2_writes)
#define GPU_OPTIONAL_LATENCIES(X) \
    X(spread, MAX(gpu->latency.memory - gpu->latency.l2, 0))
#define GPU_TRANSFERS(X) X(latency) X(pageable_bytes) X(pinned_bytes)
#define GPU_SIZE_FIELD(name) unsigned name;
#define GPU_REAL_FIELD(name) double name;
#define GPU_OPTIONAL_FIELD(name, fallback) double name;
#define GPU_OPTIONAL_FLAG(name, fallback) bool name;
// clang-format on

typedef struct {
    char name[64];
    unsigned model; // of the forecast; not part of a description
    struct {
        GPU_SIZES(GPU_SIZE_FIELD)
    } size; // resident_items to l1_bytes are per multiprocessor
    struct {
        GPU_RATES(GPU_REAL_FIELD)
        GPU_OPTIONAL_RATES(GPU_OPTIONAL_FIELD)
    } rate;
    struct {
        GPU_LATENCIES(GPU_REAL_FIELD)
        GPU_OPTIONAL_LATENCIES(GPU_OPTIONAL_FIELD)
    } latency;
    struct {
        GPU_OPTIONAL_RATES(GPU_OPTIONAL_FLAG)
        GPU_OPTIONAL_LATENCIES(GPU_OPTIONAL_FLAG)
    } is_measured;
    struct {
        GPU_TRANSFERS(GPU_REAL_FIELD)
    } transfer; // between the host and the GPU; zeros until they are measured
} Gpu;

static inline bool gpu_has_first_model(const Gpu *gpu)
{
    return gpu->model == FIRST_FORECAST_MODEL;
}

// Sets each optional rate and latency that is not measured.
void gpu_derive_unmeasured(Gpu *gpu);

// Returns how many of the `requested` registers each work-item gets in a group of `group_size`.
unsigned gpu_allocate_registers(const Gpu *gpu, size_t group_size, unsigned requested);
