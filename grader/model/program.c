#include "model/program.h"
#include "model/finding.h"
#include "model/scalar.h"
#include "model/struct_type.h"

const char *space_get_name(Space space)
{
    static const char *const names[SPACE_COUNT] = {"private", "global", "constant", "local"};
    return names[space];
}

static void parameter_clear(void *data)
{
    Parameter *parameter = data;
    g_free(parameter->name);
    g_free(parameter->type_name);
    g_clear_pointer(&parameter->struct_layout, g_byte_array_unref);
}

bool parameter_create_layout(Parameter *parameter, size_t size)
{
    if (size > 0 && size <= STRUCT_MAX_BYTES)
        parameter->struct_layout = g_byte_array_new_take(g_malloc0(size), size);
    return parameter->struct_layout != NULL;
}

// The sizes of scalars are the powers of two up to 8.
static uint8_t get_layout_bit(size_t size, bool is_float)
{
    return (uint8_t)(size > sizeof(uint64_t) ? 0 : size << (is_float ? 4 : 0));
}

void parameter_add_scalar(const Parameter *parameter, size_t offset, size_t size, bool is_float)
{
    if (offset < parameter->struct_layout->len)
        parameter->struct_layout->data[offset] |= get_layout_bit(size, is_float);
}

void parameter_add_opaque_bytes(const Parameter *parameter, size_t offset, size_t size)
{
    const GByteArray *layout = parameter->struct_layout;
    if (offset < layout->len)
        memset(layout->data + offset, UINT8_MAX, MIN(size, layout->len - offset));
}

bool parameter_has_scalar(const Parameter *parameter, size_t offset, ClgType type)
{
    return offset < parameter->struct_layout->len &&
           parameter->struct_layout->data[offset] &
               get_layout_bit(scalar_get_size(type), scalar_is_float(type));
}

static void kernel_free(void *data)
{
    Kernel *kernel = data;
    g_free(kernel->name);
    g_free(kernel->symbol);
    g_free(kernel->file);
    g_free(kernel->attributes);
    g_array_unref(kernel->parameters);
    g_free(kernel);
}

static void constant_array_clear(void *data)
{
    g_free(((ConstantArray *)data)->name);
}

Program *program_new(void)
{
    Program *program = g_new0(Program, 1);
    program->kernels = g_ptr_array_new_with_free_func(kernel_free);
    program->constant_arrays = g_array_new(FALSE, FALSE, sizeof(ConstantArray));
    g_array_set_clear_func(program->constant_arrays, constant_array_clear);
    return program;
}

void program_free(Program *program)
{
    g_ptr_array_unref(program->kernels);
    g_array_unref(program->constant_arrays);
    g_free(program->device_source);
    g_free(program);
}

Kernel *program_add_kernel(Program *program, const char *name)
{
    Kernel *kernel = g_new0(Kernel, 1);
    kernel->name = g_strdup(name);
    kernel->symbol = g_strdup(name);
    kernel->parameters = g_array_new(FALSE, TRUE, sizeof(Parameter));
    g_array_set_clear_func(kernel->parameters, parameter_clear);
    g_ptr_array_add(program->kernels, kernel);
    return kernel;
}

const Kernel *program_find_kernel(const Program *program, const char *name)
{
    for (guint i = 0; i < program->kernels->len; i++) {
        const Kernel *kernel = program->kernels->pdata[i];
        if (g_str_equal(kernel->name, name))
            return kernel;
    }
    return NULL;
}

Finding *finding_locate_at_kernel(const Kernel *kernel, Finding *finding)
{
    finding->at.file = g_strdup(kernel->file);
    finding->at.line = kernel->line;
    return finding;
}
