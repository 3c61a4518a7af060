// What the trace observes about the causes of a line's cost. The advice is based on it; the
// forecast and the rules are not.
#pragma once

#include "model/gpu.h"
#include "model/program.h"

#define MAX_LINE_ACCESSES 4

typedef enum { ACCESS_ROLE_READ, ACCESS_ROLE_WRITE, ACCESS_ROLE_ATOMIC } AccessRole;

// These totals are proportional to the groups that ran, so only their ratios are meaningful. A cost
// is in sectors for global memory and in passes for local memory.
//   bytes             that the lanes access, with duplicates
//   distinct_bytes    that a group accesses for the first time; whole sectors, except for atomics
//   contiguous_excess the cost over the ideal, where neighbouring lanes access neighbouring bytes,
//   strided_excess    where they are a constant distance apart,
//   irregular_excess  and where they have no such pattern
//   swapped_cost      the cost if dimensions 0 and 1 of the work-item ids were exchanged
//   padded_cost       the cost if each row of the local array had one more element
//   broadcasts        requests in which all lanes have the same address
//   repeats           requests to the same addresses as the warp's previous one
//   continuations     requests to the bytes that follow those of the warp's previous one
// clang-format off
#define ACCESS_TOTALS(X) \
    X(requests) X(bytes) X(distinct_bytes) X(cost) X(ideal_cost) \
    X(contiguous_excess) X(strided_excess) X(irregular_excess) X(swapped_cost) X(padded_cost) \
    X(broadcasts) X(repeats) X(continuations)
// In bytes. `stride` is between neighbouring lanes of the most expensive strided request, and
// `row_bytes` is 0 for an array with one dimension.
#define ACCESS_SIZES(X) X(width) X(stride) X(element_bytes) X(row_bytes) X(array_bytes)
// clang-format on

// One line's reads, writes or atomics on one buffer or local array.
typedef struct {
    const char *array; // interned
    Space space;
    AccessRole role;
    bool is_indirect; // an address was read from memory
    ACCESS_TOTALS(GPU_REAL_FIELD)
    ACCESS_SIZES(GPU_REAL_FIELD)
} AccessPattern;

// Adds `factor` times the totals of `addend` to those of `sum`.
void access_pattern_add(AccessPattern *sum, const AccessPattern *addend, double factor);

// Which lanes of a warp are active, when not all are.
typedef enum {
    LANES_FIRST_ONLY,
    LANES_CONTIGUOUS,
    LANES_PERIODIC, // such as every second one
    LANES_IRREGULAR,
    LANE_PATTERN_COUNT
} LanePattern;

typedef struct {
    unsigned access_count;
    AccessPattern accesses[MAX_LINE_ACCESSES];
    // The fraction of the line's lanes that are idle under each pattern.
    double idle_fractions[LANE_PATTERN_COUNT];
} LinePattern;
