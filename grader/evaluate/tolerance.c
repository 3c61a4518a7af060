#include "evaluate/tolerance.h"
#include "model/element.h"
#include "model/output_tolerance.h"
#include "model/plan.h"
#include "model/scalar.h"
#include "util/string.h"

#include <math.h>

#define NEAR_MISS_FACTOR 1.001

typedef struct {
    double error; // the largest of its scalars
    bool is_correct;
    bool is_unwritten;
} ElementError;

static ElementError measure_element(const Buffer *buffer, const void *actual, size_t index)
{
    OutputErrors scalars = {};
    bool is_unwritten = false;
    for (size_t i = 0; i < element_get_scalar_count(buffer); i++) {
        const ScalarPosition position = element_locate(buffer, index, i);
        const bool is_correct =
            position_accepts(&position, position_get_address(&position, actual));
        output_errors_add(&scalars, position_load(&position, actual),
                          position_load(&position, buffer->expected), is_correct);
        // A kernel can compute the poison of a narrower type by chance.
        is_unwritten |= !is_correct && buffer->starts_undefined &&
                        scalar_get_size(position.scalar.type) >= sizeof(uint32_t) &&
                        position_has_initial_value(&position, actual);
    }
    return (ElementError){scalars.max_error, scalars.wrong_count == 0, is_unwritten};
}

char *tolerance_find_violation(const Buffer *buffer, const void *actual, size_t *worst_index)
{
    OutputErrors errors = {};
    size_t unwritten_count = 0;
    for (size_t i = 0, count = buffer_get_element_count(buffer); i < count; i++) {
        const ElementError element = measure_element(buffer, actual, i);
        const double error = element.is_unwritten ? INFINITY : element.error;
        if (worst_index && (i == 0 || error > errors.max_error))
            *worst_index = i;
        unwritten_count += element.is_unwritten;
        output_errors_add(&errors, error, 0, element.is_correct);
    }
    if (unwritten_count == 0)
        return output_tolerance_find_violation(&buffer->output_tolerance, &errors,
                                               buffer->has_tolerance);
    g_autofree char *count_text = string_format_count(unwritten_count);
    return g_strdup_printf("%s %s never written", count_text,
                           unwritten_count == 1 ? "element was" : "elements were");
}

bool tolerance_accepts(const Buffer *buffer, const void *actual)
{
    g_autofree char *violation = tolerance_find_violation(buffer, actual, NULL);
    return !violation;
}

bool tolerance_accepts_zeros(const Plan *plan)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autofree void *zeros = buffer->is_output ? g_malloc0(buffer->size) : NULL;
        if (zeros && !tolerance_accepts(buffer, zeros))
            return false;
    }
    return true;
}

static void add_small_error(const Buffer *buffer, size_t scalar_index, uint8_t *elements)
{
    for (size_t i = 0, count = buffer_get_element_count(buffer); i < count; i++) {
        const ScalarPosition position = element_locate(buffer, i, scalar_index);
        const ClgType type = position.scalar.type;
        void *value = elements + position.offset;
        if (scalar_is_float(type))
            scalar_store(type, value, 0, NEAR_MISS_FACTOR * scalar_load(type, value, 0));
        else
            scalar_store_bits(type, value, 0, scalar_load_bits(type, value, 0) + 1);
    }
}

static void replace_with_mean(const Buffer *buffer, size_t scalar_index, uint8_t *elements)
{
    const size_t count = buffer_get_element_count(buffer);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const ScalarPosition position = element_locate(buffer, i, scalar_index);
        sum += position_load(&position, elements);
    }
    for (size_t i = 0; i < count; i++) {
        const ScalarPosition position = element_locate(buffer, i, scalar_index);
        scalar_store(position.scalar.type, elements + position.offset, 0, sum / (double)count);
    }
}

// Changes every field if `field_index` is negative. A field that does not change tests nothing, and
// counts as rejected.
static bool rejects_change(const Buffer *buffer, int field_index,
                           void (*change)(const Buffer *, size_t, uint8_t *))
{
    g_autofree uint8_t *elements = g_memdup2(buffer->expected, buffer->size);
    for (size_t i = 0; i < element_get_scalar_count(buffer); i++) {
        if (field_index < 0 || element_get_scalar(buffer, i).field_index == (unsigned)field_index)
            change(buffer, i, elements);
    }
    return (field_index >= 0 && memcmp(elements, buffer->expected, buffer->size) == 0) ||
           !tolerance_accepts(buffer, elements);
}

static bool rejects_near_miss(const Buffer *buffer)
{
    bool is_rejected = rejects_change(buffer, -1, add_small_error);
    for (guint i = 0; is_rejected && buffer->struct_type && i < buffer->struct_type->fields->len;
         i++)
        is_rejected = rejects_change(buffer, (int)i, add_small_error);
    return is_rejected || (output_tolerance_is_set(&buffer->output_tolerance) &&
                           rejects_change(buffer, -1, replace_with_mean));
}

bool tolerance_rejects_near_miss(const Plan *plan)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->is_output && !rejects_near_miss(buffer))
            return false;
    }
    return true;
}
