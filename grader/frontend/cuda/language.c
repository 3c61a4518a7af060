#include "frontend/cuda/language.h"
#include "frontend/interface.h"
#include "frontend/opencl/language.h"
#include "model/plan.h"

static const char skeleton_template[] = {
#include "embed/template/skeleton.cu.inc"
};
static const char solution_template[] = {
#include "embed/template/solution.cu.inc"
};
static const char baseline_template[] = {
#include "embed/template/baseline.cu.inc"
};
static const char missing_guard_template[] = {
#include "embed/template/no-guard.cu.inc"
};

static const char *const alternative_suffixes[] = {".cuda", NULL};
static const char *const kernel_keywords[] = {"__global__", NULL};

static const char *const type_names[] = {
    [CLG_CHAR] = "signed char", [CLG_UCHAR] = "unsigned char",
    [CLG_SHORT] = "short",      [CLG_USHORT] = "unsigned short",
    [CLG_INT] = "int",          [CLG_UINT] = "unsigned int",
    [CLG_LONG] = "long long",   [CLG_ULONG] = "unsigned long long",
    [CLG_FLOAT] = "float",      [CLG_DOUBLE] = "double",
};

static const char *get_type_name(ClgType type)
{
    return type_names[type];
}

// CUDA's vector types have OpenCL's names, and launch files and .sim files use the one-word scalar
// names in both languages.
static bool parse_type(const char *name, ClgType *element_type, unsigned *lane_count)
{
    return opencl_frontend.parse_type(strcmp(name, "unsigned") == 0 ? "uint" : name, element_type,
                                      lane_count);
}

static char *format_parameter(const Argument *argument, bool is_read_only)
{
    return g_strdup_printf("%s%s %s%s", is_read_only ? "const " : "",
                           argument->struct_type ? argument->struct_type->name
                                                 : get_type_name(argument->type),
                           argument->kind == ARGUMENT_VALUE ? "" : "*", argument->name);
}

static char *format_prototype(const char *kernel_name, const char *parameters)
{
    return g_strdup_printf("__global__ void %s(%s)", kernel_name, parameters);
}

const Frontend cuda_frontend = {
    .suffix = ".cu",
    .alternative_suffixes = alternative_suffixes,
    .kernel_keywords = kernel_keywords,
    .templates = {skeleton_template, solution_template, baseline_template, missing_guard_template},
    .probe_source = "__global__ void probe(float *x) { x[0] = expf(x[0]); }",
    .get_type_name = get_type_name,
    .parse_type = parse_type,
    .format_parameter = format_parameter,
    .format_prototype = format_prototype,
};
