#include "frontend/opencl/inspect.h"
#include "frontend/call_graph.h"
#include "frontend/opencl/language.h"
#include "frontend/positions.h"
#include "frontend/preprocessor.h"
#include "frontend/unit.h"
#include "model/program.h"
#include "model/scalar.h"
#include "model/value.h"
#include "llvm/ir.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

#define MAKE_SAMPLER "__translate_sampler_initializer"

static bool is_builtin(LLVMValueRef function)
{
    const char *name = ir_get_name(function);
    return g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "llvm.") ||
           g_str_has_prefix(name, MAKE_SAMPLER) || g_str_equal(name, "printf");
}

static bool check_instruction(const Unit *unit, LLVMValueRef instruction, Position position,
                              GPtrArray *findings)
{
    if (LLVMIsAIndirectBrInst(instruction)) {
        unit_add_error(unit, position, findings, "a computed goto is not part of OpenCL C");
        return false;
    }
    // The profile counts the memory traffic of a copy from its size in the IR.
    if (LLVMIsAMemIntrinsic(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 2))) {
        unit_add_error(unit, position, findings,
                       "a memcpy, memmove or memset needs a constant size in OpenCL C")
            ->hint = g_strdup("write a loop over the elements");
        return false;
    }
    return true;
}

static const CallGraphRules rules = {check_instruction, is_builtin, ir_get_source_name};

// clang names a kernel's local variables "kernel.variable".
static size_t count_local_bytes(LLVMModuleRef module, const CallGraph *graph)
{
    size_t bytes = 0;
    EACH_GLOBAL (global, module) {
        g_autofree char *owner = g_strndup(ir_get_name(global), strcspn(ir_get_name(global), "."));
        if (ir_get_space(global) == SPACE_LOCAL &&
            g_hash_table_contains(graph->functions, LLVMGetNamedFunction(module, owner)))
            bytes = add_sizes(bytes, ir_get_size(module, LLVMGlobalGetValueType(global)));
    }
    return bytes;
}

// Operand `index` of the function's metadata node `name`, or NULL.
static LLVMValueRef get_metadata_operand(LLVMValueRef function, const char *name, unsigned index)
{
    LLVMValueRef node = ir_get_attachment(function, name);
    return node ? LLVMGetOperand(node, index) : NULL;
}

static char *get_metadata_string(LLVMValueRef function, const char *name, unsigned index)
{
    unsigned length;
    const char *text = LLVMGetMDString(get_metadata_operand(function, name, index), &length);
    return g_strndup(length ? text : "", length);
}

// clang spells a vector "float __attribute__((ext_vector_type(4)))" here.
static char *get_parameter_type(LLVMValueRef function, unsigned index)
{
    g_autofree char *type = get_metadata_string(function, "kernel_arg_base_type", index);
    g_autoptr(GRegex) vector =
        g_regex_new(" __attribute__\\(\\(ext_vector_type\\((\\d+)\\)\\)\\)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace(vector, type, -1, 0, "\\1", 0, NULL);
}

// Returns NULL unless `pointer_type` names a struct whose members the module uses.
static LLVMTypeRef find_pointee_struct(LLVMModuleRef module, const char *pointer_type)
{
    const char *name = strchr(pointer_type, ' ') ? strchr(pointer_type, ' ') + 1 : pointer_type;
    g_autofree char *tag = g_strdup_printf("struct.%.*s", (int)strcspn(name, "*"), name);
    LLVMTypeRef record = LLVMGetTypeByName2(LLVMGetModuleContext(module), tag);
    return record && LLVMTypeIsSized(record) ? record : NULL;
}

static size_t get_element_size(LLVMModuleRef module, const Parameter *parameter,
                               LLVMTypeRef pointee_struct)
{
    if (parameter->lane_count > 0)
        return scalar_get_size(parameter->element_type) *
               (parameter->lane_count == 3 ? 4 : parameter->lane_count);
    return pointee_struct ? MAX(ir_get_size(module, pointee_struct), 1) : 1;
}

// Adds the scalars of a member of `type` at `offset` to the parameter's layout.
static void add_scalars(LLVMModuleRef module, LLVMTypeRef type, size_t offset,
                        const Parameter *parameter)
{
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    const size_t size = ir_get_size(module, type);
    if (size == 0)
        return;
    if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMTypeRef element = LLVMGetElementType(type);
        for (size_t start = 0; start < size; start += ir_get_size(module, element))
            add_scalars(module, element, offset + start, parameter);
    } else if (kind != LLVMStructTypeKind) {
        parameter_add_scalar(parameter, offset, size,
                             kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind);
    } else if (g_str_has_prefix(string_or_empty(LLVMGetStructName(type)), "union.")) {
        parameter_add_opaque_bytes(parameter, offset, size); // the IR has only one member
    } else {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_scalars(module, LLVMStructGetTypeAtIndex(type, i),
                        offset + LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, i),
                        parameter);
    }
}

static unsigned get_qualifiers(LLVMValueRef function, unsigned index)
{
    static const char *const names[] = {"const", "restrict", "volatile", "read_only", "write_only"};
    g_autofree char *of_type = get_metadata_string(function, "kernel_arg_type_qual", index);
    g_autofree char *of_access = get_metadata_string(function, "kernel_arg_access_qual", index);
    unsigned qualifiers = 0;
    for (unsigned bit = 0; bit < G_N_ELEMENTS(names); bit++) {
        if (strstr(of_type, names[bit]) || g_str_equal(of_access, names[bit]))
            qualifiers |= 1U << bit;
    }
    return qualifiers;
}

// The IR's types for images and samplers differ between versions of LLVM.
static void describe_opaque_type(Parameter *parameter, const char *type)
{
    static const char *const image_names[] = {"image2d_t", "image3d_t",       "image2d_array_t",
                                              "image1d_t", "image1d_array_t", "image1d_buffer_t"};
    for (unsigned i = 0; i < G_N_ELEMENTS(image_names); i++) {
        if (g_str_equal(type, image_names[i])) {
            parameter->image_type = CL_MEM_OBJECT_IMAGE2D + i;
            parameter->space = SPACE_GLOBAL;
        }
    }
    parameter->is_sampler = g_str_equal(type, "sampler_t");
    if (parameter->is_sampler)
        parameter->space = SPACE_PRIVATE;
}

static void describe_parameters(LLVMModuleRef module, LLVMValueRef function, Kernel *kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef value = LLVMGetParam(function, i);
        LLVMTypeRef by_value = ir_get_byval_type(function, i);
        g_autofree char *type = get_parameter_type(function, i);
        Parameter parameter = {
            .name = get_metadata_string(function, "kernel_arg_name", i),
            .space = ir_get_space(value),
            .size = ir_get_size(module, by_value ? by_value : LLVMTypeOf(value)),
            .is_struct = by_value != NULL,
            .type_name = get_metadata_string(function, "kernel_arg_type", i),
            .qualifiers = get_qualifiers(function, i),
        };
        describe_opaque_type(&parameter, type);
        parameter.is_pointer = parameter.space != SPACE_PRIVATE;
        opencl_frontend.parse_type(type, &parameter.element_type, &parameter.lane_count);
        LLVMTypeRef pointee_struct = find_pointee_struct(module, type);
        parameter.element_size = get_element_size(module, &parameter, pointee_struct);
        LLVMTypeRef record = by_value ? by_value : pointee_struct;
        if (record && parameter_create_layout(&parameter, ir_get_size(module, record)))
            add_scalars(module, record, 0, &parameter);
        g_array_append_val(kernel->parameters, parameter);
    }
}

static void append_type_hint(GString *text, LLVMValueRef function)
{
    LLVMValueRef hint = get_metadata_operand(function, "vec_type_hint", 0);
    if (!hint)
        return;
    static const char *const integer_names[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    LLVMTypeRef type = LLVMTypeOf(hint);
    const size_t size = MIN(ir_get_size(LLVMGetGlobalParent(function), ir_get_lane_type(type)), 8);
    g_string_append(text, "vec_type_hint(");
    if (LLVMGetTypeKind(ir_get_lane_type(type)) != LLVMIntegerTypeKind)
        g_string_append(text, size == 8 ? "double" : size == 4 ? "float" : "half");
    else
        g_string_append_printf(
            text, "%s%s", LLVMIsNull(get_metadata_operand(function, "vec_type_hint", 1)) ? "u" : "",
            integer_names[size]);
    if (ir_is_vector(type))
        g_string_append_printf(text, "%u", ir_get_lane_count(type));
    g_string_append(text, ")");
}

static char *format_attributes(LLVMValueRef function)
{
    static const char *const names[] = {"reqd_work_group_size", "work_group_size_hint"};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!get_metadata_operand(function, names[i], 0))
            continue;
        g_string_append_printf(text, "%s(", names[i]);
        for (unsigned d = 0; d < 3; d++)
            g_string_append_printf(
                text, "%llu%s",
                LLVMConstIntGetZExtValue(get_metadata_operand(function, names[i], d)),
                d < 2 ? "," : ") ");
    }
    append_type_hint(text, function);
    return g_strchomp(g_string_free(text, FALSE));
}

static bool uses_images(LLVMModuleRef module, const CallGraph *graph, const Kernel *kernel)
{
    for (guint i = 0; i < kernel->parameters->len; i++) {
        const Parameter *parameter = &g_array_index(kernel->parameters, Parameter, i);
        if (parameter->image_type || parameter->is_sampler)
            return true;
    }
    LLVMValueRef make_sampler = LLVMGetNamedFunction(module, MAKE_SAMPLER);
    if (!make_sampler)
        return false;
    EACH_USE (use, make_sampler) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(LLVMGetUser(use));
        if (g_hash_table_contains(graph->functions, LLVMGetBasicBlockParent(block)))
            return true;
    }
    return false;
}

static bool inspect_kernel(const Unit *unit, LLVMValueRef function, Program *program,
                           GPtrArray *findings)
{
    const Position position = {LLVMGetDebugLocLine(function), 0};
    g_auto(CallGraph) graph = {};
    if (!call_graph_walk(&graph, unit, function, position, &rules, findings))
        return false;
    Kernel *kernel = program_add_kernel(program, ir_get_name(function));
    kernel->file = g_strdup(unit_get_line_origin(unit, position.line)->file);
    kernel->line = unit_get_line_origin(unit, position.line)->line;
    kernel->private_bytes = graph.private_bytes;
    kernel->local_bytes = count_local_bytes(unit->module, &graph);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef size = get_metadata_operand(function, "reqd_work_group_size", d);
        kernel->group[d] = size ? LLVMConstIntGetZExtValue(size) : 0;
    }
    describe_parameters(unit->module, function, kernel);
    kernel->uses_images = uses_images(unit->module, &graph, kernel);
    kernel->attributes = format_attributes(function);
    return true;
}

static bool inspect_constants(const Unit *unit, Program *program, GPtrArray *findings)
{
    program->items[0] = program->items[1] = 1;
    EACH_GLOBAL (global, unit->module) {
        LLVMValueRef value = LLVMGetInitializer(global);
        if (!value) {
            unit_add_error(unit, (Position){}, findings, "'%s' is declared but never defined",
                           ir_get_name(global));
            return false;
        }
        if (g_str_equal(ir_get_name(global), ITEMS_SYMBOL)) {
            for (unsigned d = 0; d < 2; d++) {
                LLVMValueRef items = LLVMIsAConstantInt(LLVMGetAggregateElement(value, d));
                program->items[d] = items ? LLVMConstIntGetSExtValue(items) : 0;
            }
        } else if (ir_get_space(global) == SPACE_CONSTANT &&
                   LLVMGetLinkage(global) != LLVMPrivateLinkage) {
            program->constant_bytes =
                add_sizes(program->constant_bytes, ir_get_size(unit->module, LLVMTypeOf(value)));
        }
    }
    return true;
}

Program *inspect_program(const Unit *unit, GPtrArray *findings)
{
    g_autoptr(Program) program = program_new();
    EACH_FUNCTION (function, unit->module) {
        if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
            !LLVMIsDeclaration(function) && !inspect_kernel(unit, function, program, findings))
            return NULL;
    }
    return inspect_constants(unit, program, findings) ? g_steal_pointer(&program) : NULL;
}
