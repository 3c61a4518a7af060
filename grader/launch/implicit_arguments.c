#include "launch/implicit_arguments.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/scalar.h"
#include "util/arithmetic.h"

// Returns the array that receives `buffer`, or NULL.
static const ConstantArray *find_constant_array(const Program *program, const Buffer *buffer)
{
    for (guint i = 0; buffer->access == ACCESS_READ_ONLY && i < program->constant_arrays->len;
         i++) {
        const ConstantArray *array = &g_array_index(program->constant_arrays, ConstantArray, i);
        if (g_str_equal(array->name, buffer->name))
            return array;
    }
    return NULL;
}

static bool is_bound_constant(const Plan *plan, const Program *program, const Argument *argument)
{
    return argument->kind == ARGUMENT_BUFFER &&
           find_constant_array(program, plan->buffers->pdata[argument->buffer]);
}

// The arrays follow each other in the order of the arguments.
static uint64_t sum_local_bytes(const GArray *arguments)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        if (argument->kind == ARGUMENT_LOCAL)
            bytes = round_up(bytes, argument->struct_type ? argument->struct_type->alignment
                                                          : scalar_get_size(argument->type)) +
                    argument->size;
    }
    return bytes;
}

void launch_remove_implicit_arguments(const Plan *plan, Launch *launch, const Program *program,
                                      const Kernel *kernel)
{
    if (program->language != LANGUAGE_CUDA)
        return;
    GArray *arguments = launch->arguments;
    guint local_count = 0;
    guint constant_count = 0;
    for (guint i = 0; i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        local_count += argument->kind == ARGUMENT_LOCAL;
        constant_count += is_bound_constant(plan, program, argument);
    }
    if (local_count > 0 && kernel->uses_dynamic_local)
        launch->dynamic_local_bytes = sum_local_bytes(arguments);
    const gint64 surplus = (gint64)arguments->len - kernel->parameters->len;
    const bool removes_both = surplus == local_count + constant_count;
    const bool removes_locals =
        removes_both ||
        (surplus == local_count && (surplus != constant_count || kernel->uses_dynamic_local));
    const bool removes_constants = removes_both || (surplus == constant_count && !removes_locals);
    for (guint i = arguments->len; i-- > 0;) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        if (argument->kind == ARGUMENT_LOCAL
                ? removes_locals
                : removes_constants && is_bound_constant(plan, program, argument))
            g_array_remove_index(arguments, i);
    }
}

bool launch_bind_constants(const Plan *plan, Launch *launch, const Program *program,
                           const Kernel *kernel, GPtrArray *findings)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        const ConstantArray *array = find_constant_array(program, buffer);
        if (!array)
            continue;
        if (array->size < buffer->size) {
            finding_locate_at_kernel(
                kernel, findings_add(findings, FINDING_SIGNATURE,
                                     "the __constant__ array '%s' has %zu bytes, but the input of "
                                     "that name has %zu",
                                     array->name, array->size, buffer->size));
            return false;
        }
        const Argument constant = {ARGUMENT_BUFFER, g_strdup(array->name), buffer->type, i};
        g_array_append_val(launch->constants, constant);
    }
    return true;
}
