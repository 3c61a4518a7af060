// Compares the elements of an output buffer with their expected values. An element consists of
// scalars: one, or those of a struct's fields.
#pragma once

#include "model/plan.h"
#include "model/scalar.h"
#include "model/struct_type.h"

static inline size_t element_get_scalar_count(const Buffer *buffer)
{
    return buffer->struct_type ? buffer->struct_type->scalars->len : 1;
}

// The `name` of the result is NULL unless the elements are structs.
static inline StructScalar element_get_scalar(const Buffer *buffer, size_t scalar_index)
{
    return buffer->struct_type
               ? g_array_index(buffer->struct_type->scalars, StructScalar, scalar_index)
               : (StructScalar){buffer->type};
}

// One scalar of one element of a buffer.
typedef struct {
    const Buffer *buffer;
    size_t index; // of the element
    StructScalar scalar;
    size_t offset; // in bytes, from the start of the buffer
} ScalarPosition;

static inline ScalarPosition element_locate(const Buffer *buffer, size_t index, size_t scalar_index)
{
    const StructScalar scalar = element_get_scalar(buffer, scalar_index);
    return (ScalarPosition){buffer, index, scalar,
                            index * buffer_get_element_size(buffer) + scalar.offset};
}

// Returns the address of the scalar in `elements`, which has the layout of the buffer.
static inline const void *position_get_address(const ScalarPosition *position, const void *elements)
{
    return (const uint8_t *)elements + position->offset;
}

static inline double position_load(const ScalarPosition *position, const void *elements)
{
    return scalar_load(position->scalar.type, position_get_address(position, elements), 0);
}

// Returns the largest absolute error that the scalar may have.
float position_get_tolerance(const ScalarPosition *position);
// Whether the scalar that `value` points to is within the tolerance of the expected one.
bool position_accepts(const ScalarPosition *position, const void *value);
// Whether the scalar in `elements` has the value that the buffer started with.
bool position_has_initial_value(const ScalarPosition *position, const void *elements);

// Compares element `actual_index` of `actual` with element `index` of the expected output.
bool element_is_correct(const Buffer *buffer, const void *actual, size_t actual_index,
                        size_t index);
// Whether each scalar of element `index` that is wrong in `actual` still has its initial value.
bool element_is_unwritten(const Buffer *buffer, const void *actual, size_t index);
