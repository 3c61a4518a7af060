#include "evaluate/patterns.h"
#include "model/element.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/scalar.h"
#include "model/terms.h"
#include "util/arithmetic.h"

#include <math.h>

typedef bool (*Property)(const Mismatch *mismatch, size_t index);

static bool is_unwritten(const Mismatch *mismatch, size_t index)
{
    return element_is_unwritten(mismatch->buffer, mismatch->actual, index);
}

static bool is_past_full_groups(size_t position, size_t extent, size_t span)
{
    return span > 0 && extent > span && position >= extent - extent % span;
}

static bool is_in_partial_group(const Mismatch *mismatch, size_t index)
{
    const Launch *launch = mismatch->launch;
    const size_t count = buffer_get_element_count(mismatch->buffer);
    const size_t columns = mismatch->buffer->columns;
    if (!columns)
        return count == launch->problem[0] &&
               is_past_full_groups(index, count, launch->group_span[0]);
    // The range may lie along the output, or across it as in a transpose.
    const unsigned across = launch->problem[0] != columns;
    return is_past_full_groups(index % columns, columns, launch->group_span[across]) ||
           is_past_full_groups(index / columns, count / columns, launch->group_span[!across]);
}

static bool is_unwritten_in_partial_group(const Mismatch *mismatch, size_t index)
{
    return is_unwritten(mismatch, index) && is_in_partial_group(mismatch, index);
}

static bool is_transposed(const Mismatch *mismatch, size_t index)
{
    const Buffer *buffer = mismatch->buffer;
    const size_t columns = buffer->columns;
    return columns > 0 &&
           element_is_correct(buffer, mismatch->actual,
                              index % columns * (buffer_get_element_count(buffer) / columns) +
                                  index / columns,
                              index);
}

static bool is_nan(const Mismatch *mismatch, size_t index)
{
    for (size_t i = 0; i < element_get_scalar_count(mismatch->buffer); i++) {
        const ScalarPosition position = element_locate(mismatch->buffer, index, i);
        if (isnan(position_load(&position, mismatch->actual)))
            return true;
    }
    return false;
}

static bool is_short_count(const Mismatch *mismatch, size_t index)
{
    const Buffer *buffer = mismatch->buffer;
    return !buffer->struct_type && !buffer->initial && !buffer->starts_undefined &&
           !scalar_is_signed(buffer->type) &&
           scalar_load(buffer->type, mismatch->actual, index) <
               scalar_load(buffer->type, buffer->expected, index);
}

static bool is_true_for_all_wrong_elements(const Mismatch *mismatch, Property property)
{
    for (size_t i = 0, count = buffer_get_element_count(mismatch->buffer); i < count; i++) {
        if (!element_is_correct(mismatch->buffer, mismatch->actual, i, i) && !property(mismatch, i))
            return false;
    }
    return true;
}

// Returns the only field of the buffer's structs that is ever wrong, or NULL.
static const StructField *find_only_wrong_field(const Mismatch *mismatch)
{
    const Buffer *buffer = mismatch->buffer;
    if (!buffer->struct_type || buffer->struct_type->fields->len == 1)
        return NULL;
    const StructField *wrong_field = NULL;
    for (size_t i = 0, count = buffer_get_element_count(buffer); i < count; i++) {
        for (size_t j = 0; j < element_get_scalar_count(buffer); j++) {
            const ScalarPosition position = element_locate(buffer, i, j);
            const StructField *field = &g_array_index(buffer->struct_type->fields, StructField,
                                                      position.scalar.field_index);
            if (field == wrong_field ||
                position_accepts(&position, position_get_address(&position, mismatch->actual)))
                continue;
            if (wrong_field)
                return NULL;
            wrong_field = field;
        }
    }
    return wrong_field;
}

void pattern_describe(const Mismatch *mismatch, Finding *finding)
{
    static const struct {
        Property property;
        const char *description;
        const char *hint;
    } patterns[] = {
        {is_unwritten_in_partial_group,
         "Only the last partial {group} is wrong: it was never written.",
         "test each {item}'s own index against the size, not its whole {group}'s"},
        {is_unwritten, "The wrong elements were never written.",
         "check that the {item}s, with ITEMS_X and ITEMS_Y, cover every element"},
        {is_transposed, "The output is the expected output transposed.",
         "swap row and column in an index; {get_global_id(0)|threadIdx.x} runs along a row"},
        {is_in_partial_group, "Only the last partial {group} is wrong.",
         "look at what {item}s past the edge load, store or leave out"},
        {is_nan, "Every wrong element is NaN.", "look for 0/0, or for an operation on infinities"},
        {is_short_count, "Every wrong count is too low.",
         "look for elements that are skipped, or updates that are lost"},
    };
    const StructField *field = find_only_wrong_field(mismatch);
    if (field) {
        g_autofree char *sentence = g_strdup_printf("Only the field '%s' is wrong.", field->name);
        finding_append_detail(finding, sentence);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (is_true_for_all_wrong_elements(mismatch, patterns[i].property)) {
            finding->hint = g_strdup(terms_expand(mismatch->language, patterns[i].hint));
            finding_append_detail(finding,
                                  terms_expand(mismatch->language, patterns[i].description));
            return;
        }
    }
}

OutputMap pattern_make_map(const Mismatch *mismatch)
{
    const size_t max_cells = 64; // along each side
    const Buffer *buffer = mismatch->buffer;
    const size_t count = buffer_get_element_count(buffer);
    // A list is folded into rows, and each of its cells is a run of neighbours.
    const size_t run = divide_up(count, max_cells * max_cells / 4);
    const size_t columns = buffer->columns ? buffer->columns : MIN(count, run * max_cells);
    const size_t rows = divide_up(count, columns);
    const size_t cell_columns = divide_up(columns, max_cells);
    const size_t cell_rows = divide_up(rows, max_cells);
    const size_t width = divide_up(columns, cell_columns);
    char *cells = g_strnfill(width * divide_up(rows, cell_rows), ' ');
    for (size_t i = 0; i < count; i++) {
        char state = '0';
        if (!element_is_correct(buffer, mismatch->actual, i, i))
            state = buffer->starts_undefined && element_is_unwritten(buffer, mismatch->actual, i)
                        ? '1'
                        : '2';
        char *cell = &cells[i / columns / cell_rows * width + i % columns / cell_columns];
        *cell = (char)MAX(*cell, state);
    }
    return (OutputMap){
        g_strdup(buffer->name), buffer->columns != 0, width, cell_rows, cell_columns, cells};
}
