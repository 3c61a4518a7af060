#include "model/plan.h"
#include "model/program.h"
#include "model/scalar.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/pages.h"

static void buffer_clear(void *data)
{
    Buffer *buffer = data;
    pages_unmap(buffer->initial, buffer->size);
    pages_unmap(buffer->expected, buffer->size);
    pages_unmap(buffer->tolerance, buffer_get_tolerance_size(buffer));
    g_free(buffer->name);
}

static void buffer_release(void *buffer)
{
    g_rc_box_release_full(buffer, buffer_clear);
}

Argument argument_copy(const Argument *argument)
{
    Argument copy = *argument;
    copy.name = g_strdup(argument->name);
    copy.value = g_memdup2(argument->value, argument->size);
    return copy;
}

static void argument_clear(void *data)
{
    Argument *argument = data;
    g_free(argument->name);
    g_free(argument->value);
}

static GArray *create_arguments(void)
{
    GArray *arguments = g_array_new(FALSE, TRUE, sizeof(Argument));
    g_array_set_clear_func(arguments, argument_clear);
    return arguments;
}

static void free_struct_type(void *type)
{
    struct_type_free(type);
}

static void launch_free(void *data)
{
    Launch *launch = data;
    g_array_unref(launch->arguments);
    g_array_unref(launch->constants);
    g_free(launch->kernel);
    g_free(launch);
}

Plan *plan_new(void)
{
    Plan *plan = g_new0(Plan, 1);
    plan->buffers = g_ptr_array_new_with_free_func(buffer_release);
    plan->struct_types = g_ptr_array_new_with_free_func(free_struct_type);
    plan->numbers = params_new();
    plan->values = create_arguments();
    plan->launches = g_ptr_array_new_with_free_func(launch_free);
    return plan;
}

void plan_free(Plan *plan)
{
    g_ptr_array_unref(plan->buffers);
    g_ptr_array_unref(plan->launches);
    g_array_unref(plan->values);
    params_free(plan->numbers);
    g_ptr_array_unref(plan->struct_types); // after the buffers, whose sizes depend on them
    g_free(plan);
}

Plan *plan_share_buffers(const Plan *base)
{
    Plan *plan = plan_new();
    for (guint i = 0; i < base->buffers->len; i++)
        g_ptr_array_add(plan->buffers, g_rc_box_acquire(base->buffers->pdata[i]));
    g_ptr_array_unref(plan->struct_types);
    plan->struct_types = g_ptr_array_ref(base->struct_types);
    plan->shared_memory_size = base->shared_memory_size;
    plan->work = base->work;
    plan->seed = base->seed;
    return plan;
}

Buffer *plan_add_buffer(Plan *plan, const char *name, ClgType type, size_t size, GError **error)
{
    if (size == 0) {
        error_set(error, ERROR_INPUT, "buffer '%s' is empty", name);
        return NULL;
    }
    if (size > PLAN_MAX_BYTES - plan->shared_memory_size) {
        error_set(error, ERROR_LIMIT,
                  "buffer '%s' takes the buffers past their limit of %zu GiB in all", name,
                  PLAN_MAX_BYTES / GIB);
        return NULL;
    }
    Buffer *buffer = g_rc_box_new(Buffer);
    *buffer = (Buffer){
        .name = g_strdup(name), .type = type, .size = size, .offset = plan->shared_memory_size};
    plan->shared_memory_size += round_up(size, BUFFER_ALIGNMENT);
    g_ptr_array_add(plan->buffers, buffer);
    return buffer;
}

Buffer *plan_add_scratch(Plan *plan, const char *name, ClgType type, size_t size, GError **error)
{
    Buffer *buffer = plan_add_buffer(plan, name, type, size, error);
    if (buffer) {
        buffer->starts_undefined = true;
        memset(&buffer->series.start, get_poison_byte(type), sizeof buffer->series.start);
    }
    return buffer;
}

const StructType *plan_find_struct_type(const Plan *plan, const char *name)
{
    for (guint i = 0; i < plan->struct_types->len; i++) {
        const StructType *type = plan->struct_types->pdata[i];
        if (g_strcmp0(type->name, name) == 0)
            return type;
    }
    return NULL;
}

void launch_set_default_group(Launch *launch, const size_t group[3])
{
    static const size_t default_groups[3][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};
    if (group[0] == 0)
        group = default_groups[launch->problem[2] ? 2 : launch->problem[1] != 0];
    for (unsigned d = 0; d < 3; d++)
        launch->default_group[d] = MAX(group[d], 1);
}

Launch *plan_add_launch(Plan *plan, const char *kernel)
{
    Launch *launch = g_new0(Launch, 1);
    launch->kernel = g_strdup(kernel);
    launch->arguments = create_arguments();
    launch->constants = create_arguments();
    g_ptr_array_add(plan->launches, launch);
    return launch;
}

size_t buffer_get_element_size(const Buffer *buffer)
{
    return buffer->struct_type ? buffer->struct_type->size : scalar_get_size(buffer->type);
}

size_t buffer_get_element_count(const Buffer *buffer)
{
    return buffer->size / buffer_get_element_size(buffer);
}

size_t buffer_get_tolerance_size(const Buffer *buffer)
{
    const size_t field_count = buffer->struct_type ? buffer->struct_type->fields->len : 0;
    return (1 + field_count) * buffer_get_element_count(buffer) * sizeof *buffer->tolerance;
}

float *buffer_get_field_tolerances(const Buffer *buffer, unsigned field_index)
{
    return buffer->tolerance + (1 + (size_t)field_index) * buffer_get_element_count(buffer);
}

void series_write(Series series, ClgType type, void *elements, size_t size)
{
    const size_t width = scalar_get_size(type);
    if (series.step == 0) {
        memcpy(elements, &series.start, width);
        for (size_t filled = width; filled < size; filled += MIN(filled, BUFFER_ALIGNMENT))
            memcpy((uint8_t *)elements + filled, elements,
                   MIN(MIN(filled, BUFFER_ALIGNMENT), size - filled));
    } else if (scalar_is_float(type)) {
        const double start = scalar_load(type, &series.start, 0);
        const double step = scalar_load(type, &series.step, 0);
        for (size_t i = 0; i < size / width; i++)
            scalar_store(type, elements, i, start + step * (double)i);
    } else {
        for (size_t i = 0; i < size / width; i++)
            scalar_store_bits(type, elements, i, series.start + series.step * i);
    }
}

void plan_fill(const Plan *plan, uint8_t *shared_memory, bool writable_only)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->is_in_shared_memory || (writable_only && buffer->access == ACCESS_READ_ONLY))
            continue;
        if (buffer->initial)
            memcpy(shared_memory + buffer->offset, buffer->initial, buffer->size);
        else if (!buffer->starts_undefined || buffer->series.start)
            series_write(buffer->series, buffer->type, shared_memory + buffer->offset,
                         buffer->size);
    }
}

size_t plan_get_data_size(const Plan *plan)
{
    size_t bytes = 0;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->is_output || buffer->access == ACCESS_READ_ONLY)
            bytes += buffer->size;
    }
    return bytes;
}

size_t plan_get_memory_size(const Plan *plan)
{
    size_t size = plan->shared_memory_size;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        size += buffer->is_output ? buffer->size : 0;
        size += buffer->has_tolerance ? buffer_get_tolerance_size(buffer) : 0;
    }
    return size;
}

size_t range_get_group_size(const Range *range)
{
    return range->local[0] * range->local[1] * range->local[2];
}

uint64_t range_get_group_count(const Range *range)
{
    uint64_t count = 1;
    for (unsigned d = 0; d < 3; d++)
        count *= range->global[d] / range->local[d];
    return count;
}

static void append_sizes(GString *text, const size_t sizes[3], unsigned dimensions)
{
    for (unsigned d = 0; d < dimensions; d++)
        g_string_append_printf(text, "%s%zu", d ? "x" : "", sizes[d]);
}

char *range_describe(const Range *range, Language language)
{
    const bool is_cuda = language == LANGUAGE_CUDA;
    size_t group_counts[3];
    for (unsigned d = 0; d < 3; d++)
        group_counts[d] = range->global[d] / MAX(range->local[d], 1);
    GString *text = g_string_new(NULL);
    append_sizes(text, is_cuda ? group_counts : range->global, range->dimensions);
    g_string_append(text, !is_cuda                      ? " work-items in groups of "
                          : g_str_equal(text->str, "1") ? " block of "
                                                        : " blocks of ");
    append_sizes(text, range->local, range->dimensions);
    g_string_append(text, !is_cuda                           ? ""
                          : range_get_group_size(range) == 1 ? " thread"
                                                             : " threads");
    return g_string_free(text, FALSE);
}
