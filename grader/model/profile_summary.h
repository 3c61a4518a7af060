// The part of the evidence and of a result that describes a kernel's performance. Every struct owns
// its strings, which are valid UTF-8. A fraction or a time is NaN where it is undefined.
#pragma once

#include "model/advice.h"
#include "model/counts.h"
#include "model/forecast.h"
#include "model/gpu.h"
#include "model/program.h"
#include "model/program_totals.h"

#include <glib.h>
#include <stdint.h>

typedef enum { PROFILE_METHOD_FULL, PROFILE_METHOD_SAMPLED, PROFILE_METHOD_SCALED } ProfileMethod;
typedef enum { GPU_SIZE_UNCHECKED, GPU_SIZE_SAMPLED, GPU_SIZE_FULL } GpuSizeMethod;

typedef struct {
    char *file;
    unsigned line;
    char *source;
    double cost_fraction;
    Counts counts;
    MemoryRequest request;
} LineSummary;

// The sizes are those of the kernel's first launch; `counts` is the sum over all of its launches.
typedef struct {
    char *name;
    unsigned launch_count;
    double groups;
    double group_size;
    double local_bytes;
    double private_bytes;
    char *private_arrays;
    double registers;
    double occupancy;
    char *occupancy_limit;
    double memory_bytes;
    double intensity;
    Counts counts;
} KernelSummary;

// The counts that rules are checked against.
typedef struct {
    double global_sectors;
    double private_passes;
    double global_atomics;
    double bank_conflicts;
    double local_requests;
    double active_lanes;
    double idle_lanes;
    double data_sectors;
    unsigned spread_bin_count;
    double sectors_by_spread[SPREAD_BINS];
    GPtrArray *buffer_reads; // of BufferReads
    bool has_local_memory_test;
    bool needs_local_memory;
    bool has_local_exchange;         // a work-item read what another stored in local memory
    double local_dependent_fraction; // of the output; NaN if it was not stored
    bool is_of_program;              // so `program` is set
    ProgramTotals program;
} ProfileTotals;

// A kernel's resource use according to the driver.
typedef struct {
    char *name;
    int64_t registers;
    int64_t spill_bytes;
    int64_t stack_bytes;
} KernelResources;

// Measurements from a real GPU.
typedef struct {
    char *device;
    GPtrArray *kernels; // of KernelResources
    double transfer_seconds;
    double seconds;
    double bytes_per_second;
    double copy_bytes_per_second;
} Measurement;

typedef struct {
    bool is_too_slow;  // profiling timed out, so the members from `gpu` to `totals` are empty
    Language language; // selects the words of reports
    char *gpu;
    unsigned warp;
    ProfileMethod method;
    Forecast forecast;
    double error_factor;   // of the forecast; 0 if the error is unbounded
    GPtrArray *advice;     // of Advice, the largest saving first
    GPtrArray *kernels;    // of KernelSummary
    GPtrArray *lines;      // of LineSummary, the most expensive first
    ProfileTotals *totals; // NULL for the profile of a .sim file
    bool has_gpu_size_method;
    GpuSizeMethod gpu_size_method;
    Measurement *measurement; // may be NULL
} ProfileSummary;

// Returns an empty summary with one reference.
ProfileSummary *profile_summary_new(void);
// Both accept NULL.
ProfileSummary *profile_summary_ref(ProfileSummary *summary);
void profile_summary_unref(ProfileSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileSummary, profile_summary_unref)
// Returns false if `summary` is NULL or profiling timed out.
bool profile_summary_has_forecast(const ProfileSummary *summary);
// Returns 0 if `summary` is NULL or has no finite forecast.
double profile_summary_get_seconds(const ProfileSummary *summary);

// The caller stores each new struct in a summary, which then owns it.
ProfileTotals *profile_totals_new(void);
Measurement *measurement_new(void);
// Accepts NULL.
void measurement_free(Measurement *measurement);
