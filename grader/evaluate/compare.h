// Compares what an executor wrote to shared memory with what the harness expects.
#pragma once

#include "model/plan.h"

#include <glib.h>
#include <stdint.h>

// Returns whether `shared_memory` has the plan's expected outputs. If not, adds a finding that
// describes the difference.
bool compare_outputs(const Plan *plan, const uint8_t *shared_memory, GPtrArray *findings);
// Returns a new name such as "out[row 2, column 3]".
char *compare_format_element(const Buffer *buffer, size_t index);
bool compare_inputs(const Plan *plan, const uint8_t *shared_memory, GPtrArray *findings);
double compare_get_wrong_fraction(const Plan *plan,
                                  const uint8_t *shared_memory); // of the outputs' elements

// For outputs that only some groups have written. `wrong` counts written elements only.
typedef struct {
    size_t unwritten;
    size_t wrong;
} OutputCounts;

OutputCounts compare_count_elements(const Plan *plan, const uint8_t *shared_memory);
void compare_report_sample(const Plan *plan, const uint8_t *shared_memory, GPtrArray *findings);
