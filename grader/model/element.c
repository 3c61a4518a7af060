#include "model/element.h"
#include "model/plan.h"
#include "model/scalar.h"

#include <math.h>

float position_get_tolerance(const ScalarPosition *position)
{
    const Buffer *buffer = position->buffer;
    if (!buffer->tolerance)
        return 0;
    const float of_element = buffer->tolerance[position->index];
    if (!buffer->struct_type)
        return of_element;
    const float of_field =
        buffer_get_field_tolerances(buffer, position->scalar.field_index)[position->index];
    return scalar_is_float(position->scalar.type) ? MAX(of_field, of_element) : of_field;
}

bool position_accepts(const ScalarPosition *position, const void *value)
{
    const ClgType type = position->scalar.type;
    const void *expected = position_get_address(position, position->buffer->expected);
    const float tolerance = position_get_tolerance(position);
    if (!scalar_is_float(type) && tolerance == 0)
        return scalar_load_bits(type, value, 0) == scalar_load_bits(type, expected, 0);
    const double actual_value = scalar_load(type, value, 0);
    const double expected_value = scalar_load(type, expected, 0);
    // Both tests are false for NaN; the first is for infinities.
    return actual_value == expected_value || fabs(actual_value - expected_value) <= tolerance;
}

bool position_has_initial_value(const ScalarPosition *position, const void *elements)
{
    const Buffer *buffer = position->buffer;
    const ClgType type = position->scalar.type;
    const void *initial =
        buffer->initial ? position_get_address(position, buffer->initial) : &buffer->series.start;
    return scalar_load_bits(type, position_get_address(position, elements), 0) ==
           scalar_load_bits(type, initial, 0);
}

bool element_is_correct(const Buffer *buffer, const void *actual, size_t actual_index, size_t index)
{
    const uint8_t *element =
        (const uint8_t *)actual + actual_index * buffer_get_element_size(buffer);
    for (size_t i = 0; i < element_get_scalar_count(buffer); i++) {
        const ScalarPosition position = element_locate(buffer, index, i);
        if (!position_accepts(&position, element + position.scalar.offset))
            return false;
    }
    return true;
}

bool element_is_unwritten(const Buffer *buffer, const void *actual, size_t index)
{
    for (size_t i = 0; i < element_get_scalar_count(buffer); i++) {
        const ScalarPosition position = element_locate(buffer, index, i);
        if (!position_has_initial_value(&position, actual) &&
            !position_accepts(&position, position_get_address(&position, actual)))
            return false;
    }
    return true;
}
