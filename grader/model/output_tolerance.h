// A tolerance on a whole output, such as a buffer or a program's output file, rather than on each
// of its elements.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Every limit that is positive must hold. If all are 0, every element must be correct.
typedef struct {
    double wrong_fraction; // of the elements, which may be outside their own tolerance
    double mean_error;     // the largest mean of the absolute errors
    double max_error;      // the largest absolute error of any element, even of a wrong one
} OutputTolerance;

// The errors of the elements that were added so far. It starts zeroed.
typedef struct {
    size_t element_count;
    size_t wrong_count; // of the elements that are outside their own tolerance
    double error_sum;
    double max_error;
} OutputErrors;

// Adds an element. `is_correct` says whether it is within its own tolerance. An incorrect element
// whose error is not a number has an infinite error.
void output_errors_add(OutputErrors *errors, double actual, double expected, bool is_correct);

bool output_tolerance_is_set(const OutputTolerance *tolerance);

// Returns NULL if the limits are valid, and otherwise a static message.
const char *output_tolerance_validate(const OutputTolerance *tolerance);

// Returns NULL if `errors` are within `tolerance`. Otherwise returns the limit that they exceed,
// such as "the mean error is 0.2, and the limit is 0.03", which the caller frees. Any number of
// elements may differ if `tolerance` limits only the errors and `has_element_tolerance` is false.
char *output_tolerance_find_violation(const OutputTolerance *tolerance, const OutputErrors *errors,
                                      bool has_element_tolerance);
