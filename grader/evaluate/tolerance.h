// Applies the tolerance on a whole output buffer, and tests a plan's tolerances against synthetic
// wrong outputs.
#pragma once

#include "model/plan.h"

// Returns NULL if the tolerances of the output `buffer` accept `actual`. Otherwise returns the
// limit that it exceeds, which the caller frees, and sets `*worst_index` to the element with the
// largest error unless that is NULL.
char *tolerance_find_violation(const Buffer *buffer, const void *actual, size_t *worst_index);
bool tolerance_accepts(const Buffer *buffer, const void *actual);

// Whether outputs that are all zeros would be accepted.
bool tolerance_accepts_zeros(const Plan *plan);
// Whether each output, and each field of its structs, is rejected when its floats are off by a
// thousandth or its integers by one. An output that may have such errors by its tolerance on the
// whole must instead be rejected when each element is the mean of the expected ones.
bool tolerance_rejects_near_miss(const Plan *plan);
