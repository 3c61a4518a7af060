#include "launch/call.h"
#include "launch/expression.h"
#include "launch/implicit_arguments.h"
#include "launch/number.h"
#include "launch/parser.h"
#include "launch/scope.h"
#include "launch/shape.h"
#include "model/finding.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/scalar.h"
#include "model/terms.h"
#include "util/arithmetic.h"
#include "util/yaml.h"

#include <inttypes.h>

#define MAX_LAUNCHES 4096
#define BASE_ITEMS 0x1p26 // for all launches together
#define ITEMS_PER_WORK 4096

static const Kernel *read_kernel(ExpressionParser *call)
{
    const Program *program = call->parser->program;
    g_autofree char *name = expression_parse_name(call);
    const Kernel *kernel = program_find_kernel(program, name);
    if (kernel)
        return kernel;
    g_autoptr(GString) names = g_string_new(program->kernels->len ? "" : "none");
    for (guint i = 0; i < program->kernels->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               ((const Kernel *)program->kernels->pdata[i])->name);
    EXPRESSION_FAIL(call, "there is no kernel named '%.40s'; the kernels are: %.200s", name,
                    names->str);
    return NULL;
}

// A number takes its parameter's type, as in a C call.
static void convert_number(ExpressionParser *call, Number number, const Parameter *parameter,
                           Argument *argument)
{
    const bool is_scalar = parameter && parameter->lane_count > 0;
    argument->type = is_scalar ? parameter->element_type : number.is_float ? CLG_FLOAT : CLG_INT;
    argument->size = scalar_get_size(argument->type);
    g_free(argument->value);
    argument->value = g_malloc(argument->size);
    if (number_store(number, argument->type, argument->value))
        return;
    g_autofree char *text = number_to_string(number);
    EXPRESSION_FAIL(call, "%s%s does not fit %s %s%s", number.is_float ? "the float " : "", text,
                    launch_file_get_frontend(call->parser)->get_type_name(argument->type),
                    parameter ? parameter->name : argument->name,
                    number.is_float ? "; make it an integer with floor() or ceil()" : "");
}

// "shared" is a keyword only if it is not a name.
static bool accept_local_keyword(ExpressionParser *call)
{
    const Variable *shared = scope_find(call->parser->scope, "shared");
    g_autofree char *lone_name = expression_peek_name(call);
    const bool is_shared_keyword =
        !shared || (shared->argument && shared->argument->kind == ARGUMENT_LOCAL && !lone_name);
    return expression_accept(call, "local") || expression_accept(call, "__local") ||
           expression_accept(call, "__shared__") ||
           (is_shared_keyword && expression_accept(call, "shared"));
}

// A declared local array or an expression has no name yet, and an expression's value is a Number.
static Argument read_argument(ExpressionParser *call)
{
    const LaunchFileParser *parser = call->parser;
    if (accept_local_keyword(call))
        return expression_parse_array(call);
    g_autofree char *name = expression_peek_name(call);
    const Variable *variable = scope_find(parser->scope, name);
    if (!variable || (variable->kind != VARIABLE_BUFFER && !variable->argument)) {
        const Number number = expression_parse_number(call);
        return (Argument){ARGUMENT_VALUE, .value = g_memdup2(&number, sizeof number)};
    }
    expression_accept(call, name);
    if (variable->argument)
        return argument_copy(variable->argument);
    const Buffer *buffer = parser->plan->buffers->pdata[variable->buffer];
    return (Argument){ARGUMENT_BUFFER, g_steal_pointer(&name), buffer->type, variable->buffer,
                      .struct_type = buffer->struct_type};
}

// A harness's scalar keeps its bits if its parameter differs only in signedness.
static bool needs_conversion(const Argument *argument, const Parameter *parameter)
{
    return argument->kind == ARGUMENT_VALUE && !argument->struct_type && parameter &&
           !parameter->is_pointer && parameter->lane_count == 1 &&
           !scalar_is_compatible(argument->type, parameter->element_type);
}

static void read_arguments(ExpressionParser *call, const Kernel *kernel, Launch *launch)
{
    expression_expect(call, "(");
    do {
        const Argument argument = read_argument(call);
        g_array_append_val(launch->arguments, argument);
    } while (expression_accept(call, ","));
    launch_remove_implicit_arguments(call->parser->plan, launch, call->parser->program, kernel);
    for (guint i = 0; i < launch->arguments->len; i++) {
        Argument *argument = &g_array_index(launch->arguments, Argument, i);
        const Parameter *parameter =
            i < kernel->parameters->len ? &g_array_index(kernel->parameters, Parameter, i) : NULL;
        if (argument->name) {
            if (needs_conversion(argument, parameter))
                convert_number(call, number_load(argument->type, argument->value), parameter,
                               argument);
            continue;
        }
        const bool is_number = argument->kind == ARGUMENT_VALUE;
        argument->name = g_strdup(parameter ? parameter->name : is_number ? "value" : "array");
        if (is_number)
            convert_number(call, *(const Number *)argument->value, parameter, argument);
    }
    expression_expect(call, ")");
    expression_expect_end(call);
}

// Returns the number of dimensions, and leaves the remaining elements of `sizes` unchanged.
static unsigned read_sizes(LaunchFileParser *parser, YamlNode node, int64_t min, size_t sizes[3])
{
    g_auto(ExpressionParser) expression = expression_open(parser, node);
    unsigned count = 0;
    do {
        const int64_t size = expression_parse_integer(&expression);
        if (size < min || size > INT_MAX)
            EXPRESSION_FAIL(&expression, "the size %" PRId64 " is not from %" PRId64 " to %d", size,
                            min, INT_MAX);
        sizes[count++] = (size_t)size;
    } while (count < 3 && expression_accept(&expression, ","));
    expression_expect_end(&expression);
    return count;
}

static void read_group(LaunchFileParser *parser, YamlNode node, const Kernel *kernel,
                       Launch *launch)
{
    size_t group[3] = {1, 1, 1};
    if (node)
        read_sizes(parser, node, 1, group);
    // CUDA's macros cover every kernel that follows them, so they are only a default.
    if (node && kernel->group[0] && parser->program->language != LANGUAGE_CUDA &&
        memcmp(group, kernel->group, sizeof group) != 0)
        yaml_reader_set_error(
            &parser->reader, node,
            "this differs from the reqd_work_group_size of '%s', which is %zu, %zu, %zu",
            kernel->name, kernel->group[0], kernel->group[1], kernel->group[2]);
    launch_set_default_group(launch, node ? group : kernel->group);
}

// Returns the number of work-items in the launch.
static double read_range(LaunchFileParser *parser, YamlNode step, const Kernel *kernel,
                         Launch *launch)
{
    YamlReader *reader = &parser->reader;
    YamlNode size = yaml_get_value(reader, step, "size");
    YamlNode groups = yaml_get_value(reader, step, "groups");
    if (!size == !groups)
        yaml_reader_set_error(
            reader, step, "%s",
            terms_expand(parser->program->language,
                         "a launch needs either 'size', in {item}s, or 'groups'"));
    const unsigned dimensions = read_sizes(parser, size ? size : groups, 0, launch->problem);
    read_group(parser, yaml_get_value(reader, step, "group"), kernel, launch);
    double items = 1;
    for (unsigned d = 0; d < MIN(dimensions, 3) && launch_file_is_valid(parser); d++) {
        launch->problem[d] *= groups ? launch->default_group[d] : 1;
        items *= (double)round_up(launch->problem[d], launch->default_group[d]);
    }
    return items;
}

static void check_totals(LaunchFileParser *parser, YamlNode step)
{
    const double max = BASE_ITEMS + ITEMS_PER_WORK * (double)parser->plan->work;
    if (parser->work_item_count > max)
        yaml_reader_set_error(
            &parser->reader, step,
            terms_expand(parser->program->language,
                         "the launches start over %.0f {item}s in all, the limit for this case"),
            max);
    if (parser->plan->launches->len > MAX_LAUNCHES)
        yaml_reader_set_error(&parser->reader, step,
                              "there are over %d launches; does a loop never end?", MAX_LAUNCHES);
}

void launch_file_add_call(LaunchFileParser *parser, YamlNode step)
{
    g_auto(ExpressionParser) call =
        expression_open(parser, yaml_get_value(&parser->reader, step, "run"));
    const Kernel *kernel = read_kernel(&call);
    if (!kernel)
        return;
    GPtrArray *launches = parser->plan->launches;
    Launch *launch = plan_add_launch(parser->plan, kernel->name);
    launch->is_from_launch_file = true;
    read_arguments(&call, kernel, launch);
    const double items = read_range(parser, step, kernel, launch);
    parser->work_item_count += items;
    check_totals(parser, step);
    if (items == 0) {
        g_ptr_array_remove_index(launches, launches->len - 1);
    } else if (launch_file_is_valid(parser) && !launch_shape(parser->plan, launch, parser->program,
                                                             parser->limits, parser->findings)) {
        parser->is_rejected = true;
        Finding *finding = parser->findings->pdata[parser->findings->len - 1];
        finding->other =
            (SourceLocation){g_strdup(parser->reader.path), yaml_node_get_line(call.node),
                             .label = g_strdup("it is launched here")};
    }
}
