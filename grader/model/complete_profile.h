// The options and the cost of a profile in which every group of a launch runs.
#pragma once

#include <stdint.h>

// Replaying a step in its warp takes about this many times as long as running it.
#define REPLAYED_STEP_COST 8

typedef struct {
    int64_t max_steps;
    int64_t sample_steps; // a launch with more steps is replayed on a sample of this size
    uint64_t seed;        // of the sample
    bool tests_local_dependence;
} CompleteProfileOptions;

typedef struct {
    int64_t counted_steps;
    int64_t replayed_steps;
    bool is_sampled;
    // At least half of the words that it writes depend on what work-items exchange in local memory.
    bool needs_local_memory;
} CompleteProfileUsage;
