#include "launch/signature.h"
#include "frontend/frontend.h"
#include "frontend/interface.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/scalar.h"
#include "model/struct_type.h"

static bool is_input(const Plan *plan, const Argument *argument)
{
    return argument->kind == ARGUMENT_BUFFER &&
           ((const Buffer *)plan->buffers->pdata[argument->buffer])->access == ACCESS_READ_ONLY;
}

static char *format_expected_prototype(const Frontend *frontend, const Plan *plan,
                                       const Launch *launch)
{
    g_autoptr(GString) parameters = g_string_new(NULL);
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(launch->arguments, Argument, i);
        g_autofree char *parameter = frontend->format_parameter(argument, is_input(plan, argument));
        g_string_append_printf(parameters, "%s%s", i ? ", " : "", parameter);
    }
    return frontend->format_prototype(launch->kernel, parameters->str);
}

static bool is_compatible_space(const Plan *plan, const Argument *argument, Space space)
{
    // CUDA's pointers are generic, and are described as global.
    if (argument->kind == ARGUMENT_LOCAL && plan->language == LANGUAGE_CUDA)
        return space == SPACE_GLOBAL;
    if (argument->kind == ARGUMENT_VALUE)
        return space == SPACE_PRIVATE;
    if (argument->kind == ARGUMENT_LOCAL)
        return space == SPACE_LOCAL;
    return space == SPACE_GLOBAL || (space == SPACE_CONSTANT && is_input(plan, argument));
}

static bool has_scalar_at(const Parameter *parameter, const StructScalar *scalar)
{
    if (parameter->lane_count > 0)
        return scalar_is_compatible(parameter->element_type, scalar->type);
    return parameter_has_scalar(parameter, scalar->offset, scalar->type);
}

// Returns how the type of `parameter` differs from `type`, or NULL if it can stand for it. A scalar
// or a vector stands for a struct whose fields all have that type.
static char *find_layout_difference(const Frontend *frontend, const StructType *type,
                                    const Parameter *parameter)
{
    // The compiler drops the layout of a struct that the kernel never accesses.
    if (parameter->is_pointer && parameter->lane_count == 0 && !parameter->struct_layout)
        return NULL;
    const size_t size = parameter->struct_layout ? parameter->struct_layout->len : parameter->size;
    if (size != type->size && !(parameter->is_pointer && parameter->lane_count > 0))
        return g_strdup_printf("Its type has %zu bytes, and %s has %zu.", size, type->name,
                               type->size);
    const bool has_layout = parameter->lane_count > 0 || parameter->struct_layout;
    for (guint i = 0; has_layout && i < type->scalars->len; i++) {
        const StructScalar *scalar = &g_array_index(type->scalars, StructScalar, i);
        if (!has_scalar_at(parameter, scalar))
            return g_strdup_printf("Its type has no %s at byte %zu, where %s has '%s'.",
                                   frontend->get_type_name(scalar->type), scalar->offset,
                                   type->name, scalar->name);
    }
    return NULL;
}

static void describe_struct_mismatch(const Frontend *frontend, const StructType *type,
                                     const Parameter *parameter, Finding *finding)
{
    finding->detail = find_layout_difference(frontend, type, parameter);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < type->fields->len; i++) {
        const StructField *field = &g_array_index(type->fields, StructField, i);
        g_string_append_printf(text, "%s%s %s", i ? ", " : "", frontend->get_type_name(field->type),
                               field->name);
        if (field->count > 1)
            g_string_append_printf(text, "[%zu]", field->count);
        g_string_append_printf(text, " at byte %zu", field->offset);
    }
    g_autofree char *sentence = g_strdup_printf("%s has %s.", type->name, text->str);
    finding_append_detail(finding, sentence);
}

// Signedness, const and the lane count of a pointee do not affect what is passed, so they may
// differ.
static bool is_compatible_parameter(const Frontend *frontend, const Plan *plan,
                                    const Argument *argument, const Parameter *parameter)
{
    if (!is_compatible_space(plan, argument, parameter->space))
        return false;
    if (argument->struct_type) {
        g_autofree char *difference =
            find_layout_difference(frontend, argument->struct_type, parameter);
        return !difference;
    }
    return parameter->lane_count > 0 && (parameter->lane_count == 1 || parameter->is_pointer) &&
           scalar_is_compatible(parameter->element_type, argument->type);
}

static Finding *find_mismatch(const Frontend *frontend, const Plan *plan, const Launch *launch,
                              const Kernel *kernel, GPtrArray *findings)
{
    if (kernel->parameters->len != launch->arguments->len)
        return findings_add(findings, FINDING_SIGNATURE,
                            "'%s' has %u parameters, but it is given %u", kernel->name,
                            kernel->parameters->len, launch->arguments->len);
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(launch->arguments, Argument, i);
        const Parameter *parameter = &g_array_index(kernel->parameters, Parameter, i);
        if (is_compatible_parameter(frontend, plan, argument, parameter))
            continue;
        g_autofree char *expected = frontend->format_parameter(argument, is_input(plan, argument));
        Finding *finding =
            findings_add(findings, FINDING_SIGNATURE, "parameter %u of '%s', '%s', should be %s",
                         i + 1, kernel->name, parameter->name, expected);
        if (argument->struct_type)
            describe_struct_mismatch(frontend, argument->struct_type, parameter, finding);
        return finding;
    }
    return NULL;
}

const Kernel *signature_match(const Plan *plan, const Launch *launch, const Program *program,
                              GPtrArray *findings)
{
    const Frontend *frontend = frontend_get(program->language);
    const Kernel *kernel = program_find_kernel(program, launch->kernel);
    Finding *finding;
    if (kernel) {
        finding = find_mismatch(frontend, plan, launch, kernel, findings);
        if (!finding)
            return kernel;
    } else if (program->kernels->len > 0) {
        kernel = program->kernels->pdata[0];
        finding = findings_add(findings, FINDING_SIGNATURE,
                               "there is no kernel named '%s', but there is one named '%s'",
                               launch->kernel, kernel->name);
    } else {
        finding = findings_add(findings, FINDING_SIGNATURE, "there is no kernel named '%s'",
                               launch->kernel);
    }
    if (kernel)
        finding_locate_at_kernel(kernel, finding);
    if (kernel && program->constant_bytes > 0 && program->language == LANGUAGE_CUDA &&
        kernel->parameters->len < launch->arguments->len)
        finding_append_detail(finding,
                              "A __constant__ array replaces a parameter only if it has that "
                              "input's name, has no initializer and is not static.");
    finding->hint = format_expected_prototype(frontend, plan, launch);
    return NULL;
}

bool kernel_is_supported(const Kernel *kernel, GPtrArray *findings)
{
    if (kernel->uses_images)
        finding_locate_at_kernel(kernel, findings_add(findings, FINDING_UNSUPPORTED,
                                                      "only `clgrade run` can check kernels that "
                                                      "use images; that is a limit of the tool, "
                                                      "not an error in the kernel"));
    return !kernel->uses_images;
}
