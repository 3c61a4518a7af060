#include "evaluate/compare.h"
#include "evaluate/patterns.h"
#include "evaluate/tolerance.h"
#include "model/element.h"
#include "model/finding.h"
#include "model/output_tolerance.h"
#include "model/plan.h"
#include "model/scalar.h"
#include "model/terms.h"
#include "model/value.h"
#include "util/string.h"

#include <math.h>

#define SHOWN_ELEMENTS 4
#define BLOCK_ELEMENTS 1024

static bool is_all_zero(const Buffer *buffer, const void *elements)
{
    for (size_t i = 0, count = buffer_get_element_count(buffer); i < count; i++) {
        for (size_t j = 0; j < element_get_scalar_count(buffer); j++) {
            const ScalarPosition position = element_locate(buffer, i, j);
            if (position_load(&position, elements) != 0)
                return false;
        }
    }
    return true;
}

// The common case at the timed size. False only means that each element must be compared. The fixed
// trip count lets the compiler vectorize the loop.
static bool is_block_correct(const Buffer *buffer, const void *actual, size_t start)
{
    static const float zeros[BLOCK_ELEMENTS];
    const size_t element_size = buffer_get_element_size(buffer);
    const void *expected = (const uint8_t *)buffer->expected + start * element_size;
    actual = (const uint8_t *)actual + start * element_size;
    if (buffer->type != CLG_FLOAT)
        return !scalar_is_float(buffer->type) &&
               memcmp(actual, expected, BLOCK_ELEMENTS * element_size) == 0;
    const float *tolerance = buffer->tolerance ? buffer->tolerance + start : zeros;
    unsigned correct_count = 0;
    for (size_t i = 0; i < BLOCK_ELEMENTS; i++)
        correct_count +=
            fabsf(((const float *)actual)[i] - ((const float *)expected)[i]) <= tolerance[i];
    return correct_count == BLOCK_ELEMENTS;
}

static size_t count_wrong_elements(const Buffer *buffer, const void *actual)
{
    const size_t count = buffer_get_element_count(buffer);
    size_t wrong = 0;
    for (size_t start = 0; start < count; start += BLOCK_ELEMENTS) {
        const size_t end = MIN(start + BLOCK_ELEMENTS, count);
        if (end - start == BLOCK_ELEMENTS && is_block_correct(buffer, actual, start))
            continue;
        for (size_t i = start; i < end; i++)
            wrong += !element_is_correct(buffer, actual, i, i);
    }
    return wrong;
}

char *compare_format_element(const Buffer *buffer, size_t index)
{
    if (buffer->columns)
        return g_strdup_printf("%s[row %zu, column %zu]", buffer->name, index / buffer->columns,
                               index % buffer->columns);
    return g_strdup_printf("%s[%zu]", buffer->name, index);
}

static void append_scalar(GString *text, const ScalarPosition *position, const void *actual)
{
    const Buffer *buffer = position->buffer;
    const ClgType type = position->scalar.type;
    g_autofree char *name = compare_format_element(buffer, position->index);
    g_autofree char *expected =
        scalar_to_string(type, position_get_address(position, buffer->expected), 0);
    g_autofree char *actual_value =
        scalar_to_string(type, position_get_address(position, actual), 0);
    g_string_append_printf(text, "%s%s%s%s: expected %s", text->len ? "\n" : "", name,
                           position->scalar.name ? "." : "", string_or_empty(position->scalar.name),
                           expected);
    const float tolerance = position_get_tolerance(position);
    if (buffer->struct_type ? tolerance > 0 : buffer->tolerance != NULL)
        g_string_append_printf(text, " +/- %.2g", (double)tolerance);
    if (buffer->starts_undefined && position_has_initial_value(position, actual))
        g_string_append(text, ", never written");
    else
        g_string_append_printf(text, ", got %s", actual_value);
}

// Returns the first wrong scalar of the wrong element `index`.
static ScalarPosition find_wrong_scalar(const Buffer *buffer, const void *actual, size_t index)
{
    ScalarPosition position = element_locate(buffer, index, 0);
    for (size_t i = 1; i < element_get_scalar_count(buffer) &&
                       position_accepts(&position, position_get_address(&position, actual));
         i++)
        position = element_locate(buffer, index, i);
    return position;
}

// Describes the wrong scalar at `position`. If it is the first in `text`, sets `*first_offset` to
// its offset in bytes.
static void list_wrong_scalar(GString *text, const ScalarPosition *position, const uint8_t *actual,
                              uint64_t *first_offset)
{
    if (text->len == 0)
        *first_offset =
            (uint64_t)((const uint8_t *)position_get_address(position, actual) - actual);
    append_scalar(text, position, actual);
}

// Gives `finding` the wrong elements from `first_index` on, their pattern and their map.
static void describe_wrong_elements(const Mismatch *mismatch, size_t first_index, Finding *finding)
{
    const Buffer *buffer = mismatch->buffer;
    GString *detail = g_string_new(NULL);
    for (size_t i = first_index, shown = 0, count = buffer_get_element_count(buffer);
         shown < SHOWN_ELEMENTS && i < count; i++) {
        if (!element_is_correct(buffer, mismatch->actual, i, i)) {
            const ScalarPosition position = find_wrong_scalar(buffer, mismatch->actual, i);
            list_wrong_scalar(detail, &position, mismatch->actual, &finding->wrong_element.offset);
            shown++;
        }
    }
    finding->detail = g_string_free(detail, FALSE);
    pattern_describe(mismatch, finding);
    finding->map = pattern_make_map(mismatch);
}

// This and the next return NULL if the output is accepted.
static Finding *check_each_element(const Mismatch *mismatch, GPtrArray *findings)
{
    const Buffer *buffer = mismatch->buffer;
    const size_t wrong = count_wrong_elements(buffer, mismatch->actual);
    if (wrong == 0)
        return NULL;
    g_autofree char *wrong_text = string_format_count(wrong);
    g_autofree char *count_text = string_format_count(buffer_get_element_count(buffer));
    Finding *finding =
        buffer_get_element_count(buffer) == 1
            ? findings_add(findings, FINDING_WRONG_OUTPUT, "'%s' is wrong", buffer->name)
            : findings_add(findings, FINDING_WRONG_OUTPUT, "%s of the %s elements of '%s' %s wrong",
                           wrong_text, count_text, buffer->name, wrong == 1 ? "is" : "are");
    describe_wrong_elements(mismatch, 0, finding);
    return finding;
}

static Finding *check_whole_output(const Mismatch *mismatch, GPtrArray *findings)
{
    const Buffer *buffer = mismatch->buffer;
    size_t worst_index;
    g_autofree char *violation = tolerance_find_violation(buffer, mismatch->actual, &worst_index);
    if (!violation)
        return NULL;
    Finding *finding = findings_add(findings, FINDING_WRONG_OUTPUT,
                                    "'%s' is outside its tolerance: %s", buffer->name, violation);
    if (count_wrong_elements(buffer, mismatch->actual) > 0)
        describe_wrong_elements(mismatch, worst_index, finding);
    return finding;
}

// How many launches follow the last that is given the buffer; 0 if none is.
static unsigned count_launches_since_use(const Plan *plan, unsigned buffer)
{
    for (guint back = 0; back < plan->launches->len; back++) {
        const Launch *launch = plan->launches->pdata[plan->launches->len - 1 - back];
        for (guint i = 0; i < launch->arguments->len; i++) {
            const Argument *argument = &g_array_index(launch->arguments, Argument, i);
            if (argument->kind == ARGUMENT_BUFFER && argument->buffer == buffer)
                return back;
        }
    }
    return 0;
}

bool compare_outputs(const Plan *plan, const uint8_t *shared_memory, GPtrArray *findings)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (!buffer->is_output)
            continue;
        const unsigned back = count_launches_since_use(plan, i);
        const Mismatch mismatch = {buffer, shared_memory + buffer->offset,
                                   plan->launches->pdata[plan->launches->len - 1 - back],
                                   plan->language};
        Finding *finding = output_tolerance_is_set(&buffer->output_tolerance)
                               ? check_whole_output(&mismatch, findings)
                               : check_each_element(&mismatch, findings);
        // However loose the tolerance, zeros are no answer.
        if (!finding && is_all_zero(buffer, mismatch.actual) &&
            !is_all_zero(buffer, buffer->expected))
            finding =
                findings_add(findings, FINDING_WRONG_OUTPUT,
                             "'%s' is all zeros, and the expected output is not", buffer->name);
        if (finding) {
            finding->launches_back = back;
            finding->wrong_element.buffer = g_intern_string(buffer->name);
            finding->wrong_element.buffer_index = i;
            return false;
        }
    }
    return true;
}

bool compare_inputs(const Plan *plan, const uint8_t *shared_memory, GPtrArray *findings)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->access == ACCESS_READ_ONLY && !buffer->is_in_shared_memory &&
            memcmp(shared_memory + buffer->offset, buffer->initial, buffer->size) != 0) {
            findings_add(findings, FINDING_CHANGED_INPUT, "the kernel changed its input '%s'",
                         buffer->name);
            return false;
        }
    }
    return true;
}

double compare_get_wrong_fraction(const Plan *plan, const uint8_t *shared_memory)
{
    size_t wrong = 0;
    size_t all = 0;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        const void *actual = shared_memory + buffer->offset;
        if (!buffer->expected)
            continue;
        if (!output_tolerance_is_set(&buffer->output_tolerance) ||
            !tolerance_accepts(buffer, actual))
            wrong += count_wrong_elements(buffer, actual);
        all += buffer_get_element_count(buffer);
    }
    return (double)wrong / (double)MAX(all, 1);
}

// Groups may write the fields of one struct separately.
static OutputCounts count_buffer_elements(const Buffer *buffer, const void *actual,
                                          GString *examples, uint64_t *first_offset)
{
    OutputCounts counts = {};
    for (size_t i = 0, count = buffer->is_output ? buffer_get_element_count(buffer) : 0; i < count;
         i++) {
        bool is_unwritten = false;
        bool is_wrong = false;
        for (size_t j = 0; !is_wrong && j < element_get_scalar_count(buffer); j++) {
            const ScalarPosition position = element_locate(buffer, i, j);
            if (position_has_initial_value(&position, actual))
                is_unwritten = true;
            else
                is_wrong = !position_accepts(&position, position_get_address(&position, actual));
            if (is_wrong && counts.wrong++ < SHOWN_ELEMENTS && examples)
                list_wrong_scalar(examples, &position, actual, first_offset);
        }
        counts.unwritten += is_unwritten && !is_wrong;
    }
    return counts;
}

OutputCounts compare_count_elements(const Plan *plan, const uint8_t *shared_memory)
{
    OutputCounts total = {};
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        const OutputCounts counts =
            count_buffer_elements(buffer, shared_memory + buffer->offset, NULL, NULL);
        total.unwritten += counts.unwritten;
        total.wrong += counts.wrong;
    }
    return total;
}

void compare_report_sample(const Plan *plan, const uint8_t *shared_memory, GPtrArray *findings)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autoptr(GString) examples = g_string_new(NULL);
        WrongElement element = {g_intern_string(buffer->name), i};
        const OutputCounts counts = count_buffer_elements(buffer, shared_memory + buffer->offset,
                                                          examples, &element.offset);
        if (counts.wrong == 0)
            continue;
        g_autofree char *wrong_text = string_format_count(counts.wrong);
        g_autofree char *written_text =
            string_format_count(buffer_get_element_count(buffer) - counts.unwritten);
        Finding *finding = findings_add(
            findings, FINDING_WRONG_OUTPUT,
            terms_expand(plan->language,
                         "%s of the %s elements of '%s' that a sample of {group}s wrote %s wrong"),
            wrong_text, written_text, buffer->name, counts.wrong == 1 ? "is" : "are");
        finding->detail = g_strdup(examples->str);
        finding->wrong_element = element;
        return;
    }
}
