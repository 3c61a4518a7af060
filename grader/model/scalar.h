// Properties of the scalar element types, and access to arrays of them by index.
#pragma once

#include <clgrade/harness.h>
#include <stdint.h>

#define SCALAR_TYPE_COUNT (CLG_DOUBLE + 1)

size_t scalar_get_size(ClgType type);
bool scalar_is_float(ClgType type);
bool scalar_is_signed(ClgType type);
// Whether the types differ at most in signedness.
bool scalar_is_compatible(ClgType left, ClgType right);

double scalar_load(ClgType type, const void *elements, size_t index);
void scalar_store(ClgType type, void *elements, size_t index, double value);

// Returns the element's bits, sign-extended if `type` is signed.
uint64_t scalar_load_bits(ClgType type, const void *elements, size_t index);
void scalar_store_bits(ClgType type, void *elements, size_t index, uint64_t bits);

// Formats a float with enough digits to distinguish adjacent values. The caller frees the result.
char *scalar_to_string(ClgType type, const void *elements, size_t index);
