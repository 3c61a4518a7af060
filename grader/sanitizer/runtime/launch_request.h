// What to run in one launch. It borrows everything that it points to.
#pragma once

#include "model/kernel_launch.h"
#include "model/plan.h"
#include "model/program.h"

#include <stdint.h>

typedef struct {
    const Kernel *kernel;
    const Range *range;
    const Binding *bindings; // one for each parameter of `kernel`
    uint64_t dynamic_local_bytes;
    bool is_cooperative;
} LaunchRequest;

// Consecutive groups, which a GroupSource chooses as long as all groups so far have taken at most
// `max_mean_steps` on average.
typedef struct {
    uint64_t first;
    uint64_t count;
    bool is_reversed;
    double max_mean_steps;
} GroupRange;

// Chooses the work-groups that run, one at a time. Implementations embed it as their first member.
typedef struct GroupSource {
    // Sets `*index` to the next group, or returns false. `step_count` is for all earlier groups.
    bool (*get_next)(struct GroupSource *source, int64_t step_count, uint64_t *index);
    bool is_sparse; // it is expected to choose a small part of the groups
    // Describes all groups that remain, or returns false. It may be NULL.
    bool (*peek_rest)(const struct GroupSource *source, GroupRange *rest);
} GroupSource;
