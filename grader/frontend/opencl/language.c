#include "frontend/opencl/language.h"
#include "frontend/interface.h"
#include "model/plan.h"

static const char skeleton_template[] = {
#include "embed/template/skeleton.cl.inc"
};
static const char solution_template[] = {
#include "embed/template/solution.cl.inc"
};
static const char baseline_template[] = {
#include "embed/template/baseline.cl.inc"
};
static const char missing_guard_template[] = {
#include "embed/template/no-guard.cl.inc"
};

static const char *const alternative_suffixes[] = {".ocl", ".opencl", NULL};
static const char *const kernel_keywords[] = {"kernel", "__kernel", NULL};

static const char *const type_names[] = {
    [CLG_CHAR] = "char",   [CLG_UCHAR] = "uchar",   [CLG_SHORT] = "short", [CLG_USHORT] = "ushort",
    [CLG_INT] = "int",     [CLG_UINT] = "uint",     [CLG_LONG] = "long",   [CLG_ULONG] = "ulong",
    [CLG_FLOAT] = "float", [CLG_DOUBLE] = "double",
};

static const char *get_type_name(ClgType type)
{
    return type_names[type];
}

static bool parse_type(const char *name, ClgType *element_type, unsigned *lane_count)
{
    for (ClgType type = 0; type < G_N_ELEMENTS(type_names); type++) {
        if (!g_str_has_prefix(name, type_names[type]))
            continue;
        char *end;
        const guint64 width = g_ascii_strtoull(name + strlen(type_names[type]), &end, 10);
        if (*end != '\0' && *end != '*')
            continue;
        *element_type = type;
        if (lane_count)
            *lane_count = (unsigned)MAX(width, 1);
        return true;
    }
    return false;
}

static char *format_parameter(const Argument *argument, bool is_read_only)
{
    const char *type =
        argument->struct_type ? argument->struct_type->name : get_type_name(argument->type);
    if (argument->kind == ARGUMENT_VALUE)
        return g_strdup_printf("%s %s", type, argument->name);
    return g_strdup_printf("%s %s%s *%s", argument->kind == ARGUMENT_LOCAL ? "local" : "global",
                           is_read_only ? "const " : "", type, argument->name);
}

static char *format_prototype(const char *kernel_name, const char *parameters)
{
    return g_strdup_printf("kernel void %s(%s)", kernel_name, parameters);
}

const Frontend opencl_frontend = {
    .suffix = ".cl",
    .alternative_suffixes = alternative_suffixes,
    .kernel_keywords = kernel_keywords,
    .templates = {skeleton_template, solution_template, baseline_template, missing_guard_template},
    .probe_source = "kernel void probe(global float *x) { x[0] = exp(x[0]); }",
    .get_type_name = get_type_name,
    .parse_type = parse_type,
    .format_parameter = format_parameter,
    .format_prototype = format_prototype,
};
