// The numbers of a launch file: doubles, and integers that hold every signed or unsigned 64-bit
// value.
#pragma once

#include <clgrade/harness.h>

typedef struct {
    bool is_float;
    __int128 integer; // unless `is_float`
    double real;      // if `is_float`
} Number;

static inline Number number_from_integer(__int128 integer)
{
    return (Number){.integer = integer};
}

static inline Number number_from_double(double real)
{
    return (Number){.is_float = true, .real = real};
}

static inline double number_to_double(Number number)
{
    return number.is_float ? number.real : (double)number.integer;
}

static inline bool number_is_true(Number number)
{
    return number_to_double(number) != 0;
}

// Returns the scalar of `type` that `value` points to.
Number number_load(ClgType type, const void *value);
// Writes `number` to `value` as a scalar of `type`. Returns false if it does not fit, or is a float
// and `type` is not.
bool number_store(Number number, ClgType type, void *value);
// The caller frees the result.
char *number_to_string(Number number);

// Parses the C literal at `*cursor`, with its suffix, and advances past it. Returns false if there
// is none.
bool number_parse_literal(const char **cursor, Number *number);

// Applies the C operator `symbol`, such as "<<". Returns NULL, or a static reason such as "divides
// by zero". An integer never wraps around.
const char *number_apply_operator(const char *symbol, Number left, Number right, Number *result);
