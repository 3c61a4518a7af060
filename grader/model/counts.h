// The counts of a profile, for each launch and each source line.
#pragma once

#include "model/access_pattern.h"
#include "model/gpu.h"

#include <glib.h>
#include <stdint.h>

// A request is one access by one warp. A pass is one cycle of the L1 cache or of local memory.
// An indirect request has an address that was read from memory.
// A stray sector is transferred again, on its own, because the L2 cache evicted it between uses.
// `operations` counts the optimized code's operations, and `issue_slots` the machine instructions
// that they become. `integers` are those that only the integer unit runs, and `double_steps` the
// double-precision operations inside divisions and functions.
// An update is a global compare-and-swap that is repeated until it succeeds; the forecast adds its
// retries. `retry_passes` are those of the retries in local memory, within `local_atomic_passes`.
// A handoff is a group's wait for another group, in the longest chain of such waits.
// clang-format off
#define COUNTS(X) \
    X(operations) X(lane_operations) X(flops) X(doubles) X(divisions) X(functions) X(barriers) \
    X(global_requests) X(indirect_requests) X(global_bytes) \
    X(sectors) X(ideal_sectors) X(global_passes) \
    X(l2_reads) X(l2_read_lines) X(l2_writes) X(l2_write_lines) \
    X(memory_reads) X(memory_writes) X(stray_reads) X(stray_writes) \
    X(local_requests) X(local_passes) X(bank_conflicts) X(local_atomic_passes) \
    X(constant_requests) X(constant_passes) X(private_passes) \
    X(global_atomics) X(local_atomics) X(atomic_collisions) X(atomic_sectors) X(swaps) \
    X(issue_slots) X(integers) X(conversions) X(double_steps) X(spills) X(private_write_sectors) \
    X(updates) X(update_requests) X(update_sectors) X(retry_passes) X(fences) X(handoffs)
// clang-format on

typedef struct {
    COUNTS(GPU_REAL_FIELD)
} Counts;

// Adds `factor` times `addend` to `sum`.
void counts_add(Counts *sum, const Counts *addend, double factor);
Counts counts_multiply(const Counts *counts, double factor);

typedef struct {
    const char *file; // interned
    unsigned line;
    Counts counts;
    double excess_sectors; // of the least coalesced global request; used only while tracing
    // The addresses of the least coalesced request, or else of the first request, relative to the
    // start of its first cache line.
    unsigned lanes;
    unsigned width;
    uint32_t offsets[GPU_MAX_WARP];
    LinePattern pattern;
} LineProfile;

// How long one group takes on an otherwise idle GPU.
typedef struct {
    double seconds;            // excluding the memory round trips
    double memory_round_trips; // waits for the L2 cache or for memory
} CriticalPath;

#define SPARE_REGISTERS 16 // for addresses and reads in flight, beside a kernel's data
#define SPREAD_BINS (GPU_MAX_WARP + 1)

typedef struct {
    const char *kernel;         // interned
    const char *private_arrays; // interned: the names of the arrays that are not in registers
    double groups;
    double group_size;
    double group_width; // in dimension 0
    double local_bytes;
    double private_bytes;
    double registers;
    double hot_fraction; // of the global atomics that go to the busiest L2 slice
    // A work-item read what another wrote to local memory. Set only by the test of that dependence.
    bool has_local_exchange;
    // For an update: how many others in its group have its address, and the probability that one in
    // another group has it.
    double group_update_repeats;
    double update_overlap;
    CriticalPath mean;
    CriticalPath longest;
    // A histogram of the sectors of global requests. The bin is the number of sectors that a full
    // warp would need, with the same pattern, for one word per lane.
    double spread[SPREAD_BINS];
    GArray *lines; // of LineProfile
} LaunchProfile;

typedef struct {
    char *buffer;
    bool is_constant_only; // every read went through a constant pointer
} BufferReads;

// Returns an empty array that owns its BufferReads.
GPtrArray *buffer_reads_new(void);
void buffer_reads_add(GPtrArray *list, const char *buffer, bool is_constant_only);

typedef struct {
    bool finished;
    GArray *launches;        // of LaunchProfile
    GPtrArray *buffer_reads; // of BufferReads, for each buffer that was read
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// Appends an empty launch, which `profile` owns. This invalidates pointers to its other launches.
LaunchProfile *profile_add_launch(Profile *profile, const char *kernel);
LaunchProfile *profile_get_launch(const Profile *profile, guint index);

// Returns the sum of the counts of every line.
Counts launch_sum_counts(const LaunchProfile *launch);

// Returns how many groups can be resident on one multiprocessor. Unless `limit` is NULL, sets it
// to the name of the limiting resource, as a static pattern for terms_expand().
unsigned launch_count_resident_groups(const Gpu *gpu, const LaunchProfile *launch,
                                      const char **limit);
