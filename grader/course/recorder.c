// The harness API: each call adds to the plan of one test case.
#include "course/recorder.h"
#include "course/data_files.h"
#include "model/element.h"
#include "model/output_tolerance.h"
#include "model/params.h"
#include "model/plan.h"
#include "model/scalar.h"
#include "model/struct_type.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>

struct ClgCase {
    Plan *plan;
    const HarnessInput *input;
    GHashTable *read_params; // the set of their `name` pointers
    uint64_t random;
    GPtrArray *memory;
    PageAllocator allocate;
    void *allocator_context;
    GError **error;
    jmp_buf error_exit;
};

#define FAIL_HARNESS(test, ...)                                                                    \
    (error_set((test)->error, ERROR_COURSE, __VA_ARGS__), longjmp((test)->error_exit, 1))

// Frees `memory` when the harness returns.
static void *free_with_case(ClgCase *test, void *memory)
{
    if (!memory)
        longjmp(test->error_exit, 1);
    g_ptr_array_add(test->memory, memory);
    return memory;
}

// Returns NULL if the case has no parameter `name`.
static const Param *find_param(ClgCase *test, const char *name)
{
    const Param *param = params_find(test->input->params, name);
    if (param)
        g_hash_table_add(test->read_params, param->name);
    return param;
}

static const Param *require_param(ClgCase *test, const char *name)
{
    const Param *param = find_param(test, name);
    if (!param)
        FAIL_HARNESS(test, "the harness needs the parameter '%s'", name);
    return param;
}

static int64_t convert_to_integer(ClgCase *test, const Param *param, int64_t min, int64_t max)
{
    if (param->kind != PARAM_INTEGER || param->integer < min || param->integer > max)
        FAIL_HARNESS(test, "the parameter '%s' is not an integer from %" PRId64 " to %" PRId64,
                     param->name, min, max);
    return param->integer;
}

static double convert_to_float(ClgCase *test, const Param *param)
{
    if (param->kind == PARAM_TEXT)
        FAIL_HARNESS(test, "the parameter '%s' is not a number", param->name);
    return param->number;
}

// Lets a launch file name the parameter, as a number of `kind`.
static const Param *require_number(ClgCase *test, const char *name, ParamKind kind)
{
    const Param *param = require_param(test, name);
    params_set(test->plan->numbers, name, param->text)->kind = kind;
    return param;
}

int clg_param(ClgCase *test, const char *name)
{
    return (int)convert_to_integer(test, require_number(test, name, PARAM_INTEGER), INT_MIN,
                                   INT_MAX);
}

int64_t clg_param_long(ClgCase *test, const char *name)
{
    return convert_to_integer(test, require_number(test, name, PARAM_INTEGER), INT64_MIN,
                              INT64_MAX);
}

double clg_param_float(ClgCase *test, const char *name)
{
    return convert_to_float(test, require_number(test, name, PARAM_FLOAT));
}

const char *clg_param_text(ClgCase *test, const char *name)
{
    return require_param(test, name)->text;
}

int clg_param_or(ClgCase *test, const char *name, int fallback)
{
    const Param *param = find_param(test, name);
    return param ? (int)convert_to_integer(test, param, INT_MIN, INT_MAX) : fallback;
}

double clg_param_float_or(ClgCase *test, const char *name, double fallback)
{
    const Param *param = find_param(test, name);
    return param ? convert_to_float(test, param) : fallback;
}

const char *clg_param_text_or(ClgCase *test, const char *name, const char *fallback)
{
    const Param *param = find_param(test, name);
    return param ? param->text : fallback;
}

const char *clg_find_file(ClgCase *test, const char *path)
{
    return free_with_case(test, data_file_find(&test->input->data, path, test->error));
}

const void *clg_read_file(ClgCase *test, const char *path, size_t *size)
{
    char *bytes;
    const bool is_read =
        file_read(clg_find_file(test, path), MAX_DATA_FILE_BYTES, &bytes, size, test->error);
    return free_with_case(test, is_read ? bytes : NULL);
}

const double *clg_read_numbers(ClgCase *test, const char *path, size_t *count)
{
    GArray *numbers = data_file_read_numbers(clg_find_file(test, path), test->error);
    if (!numbers)
        longjmp(test->error_exit, 1);
    *count = numbers->len;
    g_array_set_size(numbers, numbers->len + 1); // an empty array has no address
    return free_with_case(test, g_array_free(numbers, FALSE));
}

ClgType clg_struct(ClgCase *test, const char *name, size_t size, size_t alignment,
                   const ClgField *fields)
{
    if (g_str_has_prefix(name, "struct "))
        name += strlen("struct ");
    if (plan_find_struct_type(test->plan, name))
        FAIL_HARNESS(test, "the harness declares the struct '%s' twice", name);
    if (!fields->name || size > STRUCT_MAX_BYTES)
        FAIL_HARNESS(test, "the struct '%s' needs a field, and may have at most %zu bytes", name,
                     STRUCT_MAX_BYTES);
    StructType *type = struct_type_new(name, size, MAX(alignment, 1));
    g_ptr_array_add(test->plan->struct_types, type);
    for (const ClgField *field = fields; field->name; field++) {
        if (!struct_type_add_field(type, field->name, field->type, field->offset, field->size,
                                   test->error))
            longjmp(test->error_exit, 1);
    }
    return (ClgType)(SCALAR_TYPE_COUNT + test->plan->struct_types->len - 1);
}

// Returns an argument that has only the type and the size of one element.
static Argument resolve_type(ClgCase *test, const char *name, ClgType type)
{
    if (type < SCALAR_TYPE_COUNT)
        return (Argument){.type = type, .size = scalar_get_size(type)};
    if (type - SCALAR_TYPE_COUNT >= test->plan->struct_types->len)
        FAIL_HARNESS(test, "the type of '%s' is neither a scalar nor a result of CLG_STRUCT()",
                     name);
    const StructType *struct_type = test->plan->struct_types->pdata[type - SCALAR_TYPE_COUNT];
    return (Argument){.type = CLG_UCHAR, .size = struct_type->size, .struct_type = struct_type};
}

int clg_random_int(ClgCase *test, int low, int high)
{
    const uint64_t span = (uint64_t)((int64_t)high - low) + 1;
    return (int)(low + (int64_t)((random_next(&test->random) >> 32) * span >> 32));
}

float clg_random_float(ClgCase *test, float low, float high)
{
    const double unit = (double)(random_next(&test->random) >> 40) * 0x1p-24;
    return (float)(low + unit * ((double)high - low));
}

static bool find_buffer(const Plan *plan, const char *name, unsigned *index)
{
    for (*index = 0; *index < plan->buffers->len; (*index)++) {
        if (g_str_equal(((const Buffer *)plan->buffers->pdata[*index])->name, name))
            return true;
    }
    return false;
}

static Buffer *require_buffer(ClgCase *test, const char *name, unsigned *index)
{
    unsigned found;
    if (!find_buffer(test->plan, name, &found))
        FAIL_HARNESS(test, "the harness uses the buffer '%s' before declaring it", name);
    if (index)
        *index = found;
    return test->plan->buffers->pdata[found];
}

typedef Buffer *(*BufferConstructor)(Plan *plan, const char *name, ClgType type, size_t size,
                                     GError **error);

static Buffer *add_buffer(ClgCase *test, BufferConstructor construct, const char *name,
                          ClgType type, size_t count)
{
    unsigned index;
    if (find_buffer(test->plan, name, &index))
        FAIL_HARNESS(test, "the harness declares the buffer '%s' twice", name);
    const Argument element = resolve_type(test, name, type);
    const size_t size = MIN(count, PLAN_MAX_BYTES + 1) * element.size;
    Buffer *buffer = construct(test->plan, name, element.type, size, test->error);
    if (!buffer)
        longjmp(test->error_exit, 1);
    buffer->struct_type = element.struct_type;
    test->plan->work = MAX(test->plan->work, count);
    return buffer;
}

static void *allocate_pages(ClgCase *test, size_t size)
{
    void *pages = test->allocate(test->allocator_context, size, test->error);
    if (!pages)
        longjmp(test->error_exit, 1);
    return pages;
}

static void *mark_as_output(ClgCase *test, Buffer *buffer)
{
    buffer->access = ACCESS_READ_WRITE;
    buffer->is_output = true;
    if (!buffer->expected)
        buffer->expected = allocate_pages(test, buffer->size);
    return buffer->expected;
}

void *clg_input(ClgCase *test, const char *name, ClgType type, size_t count)
{
    Buffer *buffer = add_buffer(test, plan_add_buffer, name, type, count);
    buffer->access = ACCESS_READ_ONLY;
    buffer->initial = allocate_pages(test, buffer->size);
    return buffer->initial;
}

float *clg_random_floats(ClgCase *test, const char *name, size_t count, float low, float high)
{
    float *values = clg_input(test, name, CLG_FLOAT, count);
    for (size_t i = 0; i < count; i++)
        values[i] = clg_random_float(test, low, high);
    return values;
}

int32_t *clg_random_ints(ClgCase *test, const char *name, size_t count, int low, int high)
{
    int32_t *values = clg_input(test, name, CLG_INT, count);
    for (size_t i = 0; i < count; i++)
        values[i] = clg_random_int(test, low, high);
    return values;
}

uint32_t *clg_random_bits(ClgCase *test, const char *name, size_t count)
{
    uint32_t *values = clg_input(test, name, CLG_UINT, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint32_t)(random_next(&test->random) >> 32);
    return values;
}

void *clg_memory(ClgCase *test, size_t bytes)
{
    void *memory = bytes <= PLAN_MAX_BYTES ? g_try_malloc0(MAX(bytes, 1)) : NULL;
    if (!memory)
        FAIL_HARNESS(test, "the harness asks for %zu bytes of memory, which is too much", bytes);
    return free_with_case(test, memory);
}

void *clg_output(ClgCase *test, const char *name, ClgType type, size_t count)
{
    Buffer *buffer = add_buffer(test, plan_add_buffer, name, type, count);
    buffer->starts_undefined = true;
    return mark_as_output(test, buffer);
}

void *clg_accumulator(ClgCase *test, const char *name, ClgType type, size_t count)
{
    return mark_as_output(test, add_buffer(test, plan_add_buffer, name, type, count));
}

void *clg_in_place(ClgCase *test, const char *input)
{
    return mark_as_output(test, require_buffer(test, input, NULL));
}

void clg_scratch(ClgCase *test, const char *name, ClgType type, size_t count)
{
    add_buffer(test, plan_add_scratch, name, type, count);
}

void clg_columns(ClgCase *test, const char *buffer, size_t columns)
{
    Buffer *matrix = require_buffer(test, buffer, NULL);
    if (columns == 0 || buffer_get_element_count(matrix) % columns != 0)
        FAIL_HARNESS(test, "the buffer '%s' does not divide into rows of %zu", buffer, columns);
    matrix->columns = columns;
}

static Buffer *require_output(ClgCase *test, const char *name)
{
    Buffer *buffer = require_buffer(test, name, NULL);
    if (!buffer->is_output)
        FAIL_HARNESS(test, "the buffer '%s' has a tolerance but is not an output", name);
    return buffer;
}

float *clg_tolerance(ClgCase *test, const char *output)
{
    unsigned index;
    const char *dot = find_buffer(test->plan, output, &index) ? NULL : strchr(output, '.');
    Buffer *buffer = require_output(
        test, dot ? free_with_case(test, g_strndup(output, (size_t)(dot - output))) : output);
    buffer->has_tolerance = true;
    if (!buffer->tolerance)
        buffer->tolerance = allocate_pages(test, buffer_get_tolerance_size(buffer));
    if (!dot)
        return buffer->tolerance;
    const StructType *type = buffer->struct_type;
    const StructField *field = type ? struct_type_find_field(type, dot + 1) : NULL;
    if (!field)
        FAIL_HARNESS(test, "the buffer '%s' has no field '%s'", buffer->name, dot + 1);
    return buffer_get_field_tolerances(buffer,
                                       (unsigned)(field - (const StructField *)type->fields->data));
}

void clg_output_tolerance(ClgCase *test, const char *output, ClgOutputTolerance tolerance)
{
    Buffer *buffer = require_output(test, output);
    buffer->output_tolerance =
        (OutputTolerance){tolerance.wrong_fraction, tolerance.mean_error, tolerance.max_error};
    const char *reason = output_tolerance_validate(&buffer->output_tolerance);
    if (reason)
        FAIL_HARNESS(test, "in the tolerance of '%s', %s", output, reason);
}

// Each term passes through at most `terms` roundings, and the stored answer through one more.
// A device may also flush each subnormal result to zero.
float clg_sum_error(size_t terms, double magnitude)
{
    const double roundings = (double)terms + 1;
    return (float)(expm1(roundings * FLT_EPSILON / 2) * magnitude + roundings * FLT_MIN);
}

static void *copy_value(ClgCase *test, const ClgArg *arg, const Argument *argument)
{
    if (!argument->struct_type != !arg->bytes)
        FAIL_HARNESS(test,
                     "the value '%s' needs CLG_VALUE() for a scalar type, and CLG_STRUCT_VALUE() "
                     "for a struct",
                     arg->name);
    if (arg->bytes)
        return g_memdup2(arg->bytes, argument->size);
    void *value = g_malloc(argument->size);
    if (scalar_is_float(arg->type))
        scalar_store(arg->type, value, 0, (double)arg->value);
    else
        scalar_store_bits(arg->type, value, 0,
                          arg->value < 0 ? (uint64_t)(int64_t)arg->value : (uint64_t)arg->value);
    return value;
}

static Argument make_argument(ClgCase *test, const ClgArg *arg)
{
    Argument argument = {ARGUMENT_BUFFER};
    if (arg->kind == CLG_ARG_BUFFER) {
        const Buffer *buffer = require_buffer(test, arg->name, &argument.buffer);
        argument.type = buffer->type;
        argument.struct_type = buffer->struct_type;
    } else if (arg->kind == CLG_ARG_LOCAL) {
        if (arg->value < 1)
            FAIL_HARNESS(test, "the local array '%s' is empty", arg->name);
        argument = resolve_type(test, arg->name, arg->type);
        argument.kind = ARGUMENT_LOCAL;
        argument.size *= (size_t)arg->value;
    } else {
        argument = resolve_type(test, arg->name, arg->type);
        argument.kind = ARGUMENT_VALUE;
        argument.value = copy_value(test, arg, &argument);
    }
    argument.name = g_strdup(arg->name);
    return argument;
}

void clg_launch_value(ClgCase *test, ClgArg value)
{
    const Argument argument = make_argument(test, &value);
    g_array_append_val(test->plan->values, argument);
}

void clg_launch(ClgCase *test, const ClgLaunch *launch)
{
    if (!launch->kernel || launch->size[0] == 0)
        FAIL_HARNESS(test, "a launch needs a kernel and a size");
    Launch *added = plan_add_launch(test->plan, launch->kernel);
    memcpy(added->problem, launch->size, sizeof added->problem);
    launch_set_default_group(added, launch->group);
    for (size_t i = 0; i < CLG_MAX_ARGS && launch->args[i].kind != CLG_ARG_NONE; i++) {
        const Argument argument = make_argument(test, &launch->args[i]);
        g_array_append_val(added->arguments, argument);
    }
}

void clg_work(ClgCase *test, double steps)
{
    test->plan->work = MAX(test->plan->work, (uint64_t)CLAMP(steps, 0, 0x1p48));
}

// Returns the bits of a NaN or an unusual integer that the output does not accept at `position`.
static uint64_t make_poison_bits(const ScalarPosition *position)
{
    const ClgType type = position->scalar.type;
    uint64_t bits;
    memset(&bits, get_poison_byte(type), sizeof bits);
    for (unsigned attempt = 0; attempt < 2; attempt++, bits = ~bits) {
        if (!position_accepts(position, &bits))
            return bits;
    }
    return scalar_load_bits(type, position_get_address(position, position->buffer->expected), 0) ^
           (uint64_t)1 << (scalar_get_size(type) * CHAR_BIT - 1);
}

// Starts the buffer with wrong values, so that an element the kernel skips cannot pass.
static void poison_output(ClgCase *test, Buffer *buffer)
{
    const uint8_t fill_byte = get_poison_byte(buffer->struct_type ? CLG_FLOAT : buffer->type);
    const uint64_t *fill = memset(&buffer->series.start, fill_byte, sizeof buffer->series.start);
    const bool is_exact_scalar = !buffer->struct_type && !buffer->tolerance;
    if (scalar_is_float(buffer->type) ||
        (is_exact_scalar &&
         !memmem(buffer->expected, buffer->size, fill, scalar_get_size(buffer->type))))
        return;
    for (size_t i = 0, count = buffer_get_element_count(buffer); i < count; i++) {
        for (size_t j = 0; j < element_get_scalar_count(buffer); j++) {
            const ScalarPosition position = element_locate(buffer, i, j);
            const uint64_t bits = make_poison_bits(&position);
            if (bits == *fill)
                continue;
            if (!buffer->initial)
                buffer->initial =
                    memset(allocate_pages(test, buffer->size), fill_byte, buffer->size);
            scalar_store_bits(position.scalar.type, (uint8_t *)buffer->initial + position.offset, 0,
                              bits);
        }
    }
}

static bool call_harness(ClgCase *test, Harness harness)
{
    if (setjmp(test->error_exit))
        return false;
    harness(test);
    for (guint i = 0; i < test->input->params->items->len; i++) {
        const char *name = params_get(test->input->params, i)->name;
        if (!g_hash_table_contains(test->read_params, name))
            FAIL_HARNESS(test, "the harness never reads the parameter '%s'", name);
    }
    bool has_output = false;
    for (guint i = 0; i < test->plan->buffers->len; i++) {
        Buffer *buffer = test->plan->buffers->pdata[i];
        has_output |= buffer->is_output;
        if (buffer->starts_undefined && buffer->is_output)
            poison_output(test, buffer);
    }
    if (!has_output)
        FAIL_HARNESS(test, "a harness needs at least one output");
    return true;
}

Plan *recorder_run_harness(Harness harness, const HarnessInput *input, PageAllocator allocate,
                           void *allocator_context, GError **error)
{
    g_autoptr(Plan) plan = plan_new();
    plan->seed = input->seed;
    g_autoptr(GHashTable) read_params = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    ClgCase test = {plan,   input,    read_params,       input->seed,
                    memory, allocate, allocator_context, error};
    return call_harness(&test, harness) ? g_steal_pointer(&plan) : NULL;
}
