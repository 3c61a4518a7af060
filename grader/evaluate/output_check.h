// Applies one OutputCheck to a stream or a file that a program wrote.
#pragma once

#include "course/program_spec.h"

#include <glib.h>

typedef enum {
    OUTPUT_CORRECT,
    OUTPUT_WRONG_FORM,   // it is missing, or its words or its length differ
    OUTPUT_WRONG_VALUES, // a number differs, and its expected value is not 0
} OutputVerdict;

// Adds a `wrong-output` unless the result is OUTPUT_CORRECT. `actual` is NULL if the program wrote
// no such file. `expected` is ignored if the check has EXPECTED_NONE.
OutputVerdict output_check_apply(const OutputCheck *check, GBytes *expected, GBytes *actual,
                                 GPtrArray *findings);
// Returns "stdout" or the file's path. Borrowed.
const char *output_check_get_name(const OutputCheck *check);
