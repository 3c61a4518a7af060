#include "frontend/cuda/debug_info.h"
#include "frontend/cuda/language.h"
#include "frontend/cuda/target.h"
#include "frontend/unit.h"
#include "model/program.h"
#include "model/scalar.h"
#include "model/struct_type.h"
#include "llvm/compat.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

// The C API has no accessors for these operands of debug information nodes.
enum {
    EXPRESSION_VARIABLE = 0,
    VARIABLE_NAME = 1,
    SUBPROGRAM_NAME = 2,
    SUBPROGRAM_TYPE = 4,
    TYPE_BASE = 3, // for a function type, the list of its result and parameter types
    TYPE_ELEMENTS = 4,
};

#define MAX_TYPE_DEPTH 64
#define MAX_LAYOUT_TYPES (4 * STRUCT_MAX_BYTES)

// Returns NULL if `node` is NULL or has no such operand.
static LLVMValueRef get_operand(LLVMValueRef node, unsigned index)
{
    return node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node)
               ? LLVMGetOperand(node, index)
               : NULL;
}

static char *demangle_last_identifier(const char *symbol)
{
    const char *name = symbol;
    size_t length = strlen(symbol);
    for (const char *at = g_str_has_prefix(symbol, "_Z") ? symbol + 2 : ""; *at;) {
        at += strspn(at, "NLK");
        if (!g_ascii_isdigit(*at))
            break;
        length = g_ascii_strtoull(at, (char **)&name, 10);
        length = MIN(length, strlen(name));
        at = name + length;
    }
    return g_strndup(name, length);
}

char *debug_get_source_name(LLVMValueRef global)
{
    LLVMValueRef node = ir_get_attachment(global, "dbg");
    LLVMValueRef name = LLVMIsAFunction(global)
                            ? get_operand(node, SUBPROGRAM_NAME)
                            : get_operand(get_operand(node, EXPRESSION_VARIABLE), VARIABLE_NAME);
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    if (length > 0)
        return g_strndup(text, length);
    const char *symbol = ir_get_name(global);
    return demangle_last_identifier(
        strstr(symbol, RENAMED_PREFIX) == symbol ? symbol + strlen(RENAMED_PREFIX) : symbol);
}

static LLVMMetadataKind get_kind(LLVMValueRef node)
{
    return LLVMGetMetadataKind(LLVMValueAsMetadata(node));
}

static uint64_t get_type_size(LLVMValueRef type)
{
    return type ? LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / CHAR_BIT : 0;
}

// Removes typedefs and qualifiers, which have no size of their own. Returns NULL for void.
static LLVMValueRef strip_aliases(LLVMValueRef type)
{
    for (unsigned depth = 0; type && depth < MAX_TYPE_DEPTH; depth++) {
        const LLVMMetadataKind kind = get_kind(type);
        if (kind == LLVMDIBasicTypeMetadataKind || kind == LLVMDICompositeTypeMetadataKind)
            return type;
        if (kind != LLVMDIDerivedTypeMetadataKind)
            return NULL;
        if (get_type_size(type) > 0)
            return type;
        type = get_operand(type, TYPE_BASE);
    }
    return NULL;
}

// Returns the one-word name of a type: "uint" for `unsigned int`, and "long2" for `longlong2`.
static char *get_short_name(LLVMValueRef type)
{
    static const char *const replacements[][2] = {
        {"unsigned ", "u"}, {"signed ", ""}, {"long long", "long"}, {"longlong", "long"}};
    size_t length = 0;
    const char *text = LLVMDITypeGetName(LLVMValueAsMetadata(type), &length);
    GString *name = g_string_new_len(length ? text : "", (gssize)length);
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++)
        g_string_replace(name, replacements[i][0], replacements[i][1], 1);
    return g_string_free(name, FALSE);
}

// Adds the scalars of a member of the stripped `type` at `offset` to the parameter's layout.
// `*remaining_count` limits the types that are visited, which nested unions multiply.
static void add_scalars(LLVMValueRef type, uint64_t offset, const Parameter *parameter,
                        size_t *remaining_count)
{
    const uint64_t size = get_type_size(type);
    if (size == 0 || *remaining_count == 0)
        return;
    --*remaining_count;
    if (get_kind(type) != LLVMDICompositeTypeMetadataKind) {
        g_autofree char *name = get_short_name(type);
        parameter_add_scalar(parameter, offset, size,
                             g_str_equal(name, "float") || g_str_equal(name, "double"));
        return;
    }
    // clang omits the members of a struct that is never accessed, or that has a constructor.
    if (LLVMDITypeGetFlags(LLVMValueAsMetadata(type)) & LLVMDIFlagFwdDecl)
        parameter_add_opaque_bytes(parameter, offset, size);
    // Only an array or an enumeration has a base type.
    LLVMValueRef element = strip_aliases(get_operand(type, TYPE_BASE));
    for (uint64_t start = 0; get_type_size(element) > 0 && start < size;
         start += get_type_size(element))
        add_scalars(element, offset + start, parameter, remaining_count);
    LLVMValueRef members = element ? NULL : get_operand(type, TYPE_ELEMENTS);
    LLVMValueRef member;
    for (unsigned i = 0; (member = get_operand(members, i)); i++) {
        LLVMMetadataRef node = LLVMValueAsMetadata(member);
        if (get_kind(member) == LLVMDIDerivedTypeMetadataKind &&
            !(LLVMDITypeGetFlags(node) & LLVMDIFlagStaticMember))
            add_scalars(strip_aliases(get_operand(member, TYPE_BASE)),
                        offset + LLVMDITypeGetOffsetInBits(node) / CHAR_BIT, parameter,
                        remaining_count);
    }
}

void debug_describe_parameter(LLVMValueRef kernel, unsigned index, Parameter *parameter)
{
    LLVMValueRef signature = get_operand(ir_get_attachment(kernel, "dbg"), SUBPROGRAM_TYPE);
    LLVMValueRef type = strip_aliases(get_operand(get_operand(signature, TYPE_BASE), index + 1));
    if (parameter->is_pointer)
        type = strip_aliases(get_operand(type, TYPE_BASE));
    parameter->element_size = MAX(get_type_size(type), 1);
    if (!type)
        return;
    g_autofree char *name = get_short_name(type);
    if (cuda_frontend.parse_type(name, &parameter->element_type, &parameter->lane_count) &&
        scalar_get_size(parameter->element_type) * parameter->lane_count != parameter->element_size)
        parameter->lane_count = 0; // a struct of the program's own, with a name such as `float8`
    size_t remaining_count = MAX_LAYOUT_TYPES;
    if (parameter->lane_count == 0 && parameter_create_layout(parameter, get_type_size(type)))
        add_scalars(type, 0, parameter, &remaining_count);
}

// Returns the interned file of an instruction or a function, or NULL if it is not the user's.
static const char *get_source_file(const Unit *unit, LLVMValueRef value)
{
    unsigned length = 0;
    const char *text = LLVMGetDebugLocFilename(value, &length);
    g_autofree char *path = g_strndup(length ? text : "", length);
    const char *file = cuda_skip_current_directory(path);
    const bool is_source = unit->sources->modules->len > 0
                               ? g_hash_table_contains(unit->sources->files, file)
                               : g_str_equal(file, "<stdin>");
    return is_source ? g_intern_string(file) : NULL;
}

static void strip_function(const Unit *unit, LLVMValueRef function)
{
    const bool is_system = !get_source_file(unit, function);
    g_autoptr(GPtrArray) instructions = ir_list_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        if (LLVMIsADbgInfoIntrinsic(instructions->pdata[i]))
            LLVMInstructionEraseFromParent(instructions->pdata[i]);
        else if (is_system)
            LLVMInstructionSetDebugLoc(instructions->pdata[i], NULL);
    }
    if (is_system)
        LLVMGlobalClearMetadata(function);
}

static int compare_origins(const void *left_origin, const void *right_origin)
{
    const LineOrigin *left = left_origin;
    const LineOrigin *right = right_origin;
    const int order = left->file == right->file ? 0 : g_strcmp0(left->file, right->file);
    return order ? order : (left->line > right->line) - (left->line < right->line);
}

static LineOrigin get_origin(const Unit *unit, LLVMValueRef value)
{
    const unsigned line = LLVMGetDebugLocLine(value);
    return (LineOrigin){line ? get_source_file(unit, value) : NULL, line};
}

static void add_origin(const Unit *unit, LLVMValueRef value, GArray *origins)
{
    const LineOrigin origin = get_origin(unit, value);
    if (origin.file)
        g_array_append_val(origins, origin);
}

// `origins` is sorted.
static void append_lines(Unit *unit, const GArray *origins)
{
    LineOrigin current = {};
    const char *text = "";
    for (guint i = 0; i < origins->len; i++) {
        const LineOrigin *origin = &g_array_index(origins, LineOrigin, i);
        if (compare_origins(origin, &current) == 0)
            continue;
        if (origin->file != current.file) {
            current = (LineOrigin){origin->file, 1};
            text = g_hash_table_lookup(unit->sources->files, origin->file);
        }
        for (; current.line < origin->line && strchr(text, '\n'); current.line++)
            text = strchr(text, '\n') + 1;
        g_autofree char *line =
            g_strndup(text, current.line == origin->line ? strcspn(text, "\n") : 0);
        current.line = origin->line;
        unit_append_line(unit, current, line);
    }
}

// Returns the line of the unit's text for an instruction or a function, or 0.
static unsigned find_line(const Unit *unit, LLVMValueRef value)
{
    if (unit->sources->modules->len == 0)
        return LLVMGetDebugLocLine(value);
    const LineOrigin origin = get_origin(unit, value);
    guint index;
    return g_array_binary_search(unit->lines, &origin, compare_origins, &index) ? index + 1 : 0;
}

static void renumber_lines(const Unit *unit, LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetModuleContext(unit->module);
    EACH_INSTRUCTION (instruction, function) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
        if (location)
            LLVMInstructionSetDebugLoc(instruction, LLVMDIBuilderCreateDebugLocation(
                                                        context, find_line(unit, instruction),
                                                        LLVMDILocationGetColumn(location),
                                                        LLVMDILocationGetScope(location),
                                                        LLVMDILocationGetInlinedAt(location)));
    }
}

void debug_map_locations(Unit *unit)
{
    llvm_use_debug_intrinsics(unit->module);
    EACH_FUNCTION (function, unit->module)
        strip_function(unit, function);
    if (unit->sources->modules->len == 0)
        return;
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(LineOrigin));
    EACH_FUNCTION (function, unit->module) {
        add_origin(unit, function, origins);
        EACH_INSTRUCTION (instruction, function)
            add_origin(unit, instruction, origins);
    }
    g_array_sort(origins, compare_origins);
    append_lines(unit, origins);
    EACH_FUNCTION (function, unit->module)
        renumber_lines(unit, function);
}

Position debug_get_position(const Unit *unit, LLVMValueRef function)
{
    return (Position){find_line(unit, function), 0};
}
