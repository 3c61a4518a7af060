#include "launch/launch_file.h"
#include "launch/call.h"
#include "launch/expression.h"
#include "launch/number.h"
#include "launch/parser.h"
#include "launch/scope.h"
#include "model/finding.h"
#include "model/limits.h"
#include "model/plan.h"
#include "model/program.h"
#include "util/arithmetic.h"
#include "util/yaml.h"

#define MAX_PARSE_COST (2 * MIB)
#define MAX_DEPTH 8 // also stops a recursive YAML alias
#define MAX_SCRATCH_BUFFERS 32
#define BASE_SCRATCH_BYTES (64 * MIB)
#define SCRATCH_PER_DATA_BYTE 8

static void execute_steps(LaunchFileParser *parser, YamlNode list, unsigned depth);

static bool can_continue(LaunchFileParser *parser, YamlNode node)
{
    if (parser->parse_cost > MAX_PARSE_COST)
        yaml_reader_set_error(&parser->reader, node,
                              "this takes too many steps; does a loop never end?");
    return launch_file_is_valid(parser);
}

static void execute_let(LaunchFileParser *parser, YamlNode node)
{
    g_auto(ExpressionParser) expression = expression_open(parser, node);
    expression_parse_assignments(&expression);
    expression_expect_end(&expression);
}

static void execute_swap(LaunchFileParser *parser, YamlNode node)
{
    g_auto(ExpressionParser) expression = expression_open(parser, node);
    g_autofree char *first = expression_parse_name(&expression);
    expression_expect(&expression, ",");
    g_autofree char *second = expression_parse_name(&expression);
    expression_expect_end(&expression);
    Scope *scope = parser->scope;
    const bool is_first_buffer = scope_has_kind(scope, first, VARIABLE_BUFFER);
    if (!is_first_buffer || !scope_has_kind(scope, second, VARIABLE_BUFFER)) {
        EXPRESSION_FAIL(&expression, "'%.40s' is not a buffer", is_first_buffer ? second : first);
        return;
    }
    const Variable first_buffer = *scope_find(scope, first);
    scope_set(scope, first, *scope_find(scope, second));
    scope_set(scope, second, first_buffer);
}

static void execute_for(LaunchFileParser *parser, YamlNode header, YamlNode body, unsigned depth)
{
    g_auto(ExpressionParser) expression = expression_open(parser, header);
    expression_parse_assignments(&expression);
    expression_expect(&expression, ";");
    for (const char *condition = expression.cursor; can_continue(parser, header);
         expression.cursor = condition) {
        parser->parse_cost += strlen(condition);
        const bool is_true = number_is_true(expression_parse_number(&expression));
        expression_expect(&expression, ";");
        if (!is_true)
            return;
        execute_steps(parser, body, depth + 1);
        expression_parse_assignments(&expression);
        expression_expect_end(&expression);
    }
}

static bool evaluate_condition(LaunchFileParser *parser, YamlNode condition)
{
    g_auto(ExpressionParser) expression = expression_open(parser, condition);
    const bool is_true = number_is_true(expression_parse_number(&expression));
    expression_expect_end(&expression);
    return is_true;
}

static void execute_step(LaunchFileParser *parser, YamlNode step, unsigned depth)
{
    YamlReader *reader = &parser->reader;
    yaml_check_keys(reader, step,
                    KEYS("run", "size", "groups", "group", "let", "swap", "for", "do", "if"));
    YamlNode condition = yaml_get_value(reader, step, "if");
    if (condition && !evaluate_condition(parser, condition))
        return;
    YamlNode node;
    if (yaml_get_value(reader, step, "run")) {
        yaml_check_keys(reader, step, KEYS("run", "size", "groups", "group", "if"));
        launch_file_add_call(parser, step);
    } else if ((node = yaml_get_value(reader, step, "let"))) {
        yaml_check_keys(reader, step, KEYS("let", "if"));
        execute_let(parser, node);
    } else if ((node = yaml_get_value(reader, step, "swap"))) {
        yaml_check_keys(reader, step, KEYS("swap", "if"));
        execute_swap(parser, node);
    } else if (condition || yaml_get_value(reader, step, "for")) {
        yaml_check_keys(reader, step, KEYS("for", "do", "if"));
        YamlNode body = yaml_require_value(reader, step, "do");
        if ((node = yaml_get_value(reader, step, "for")))
            execute_for(parser, node, body, depth);
        else
            execute_steps(parser, body, depth + 1);
    } else {
        yaml_reader_set_error(reader, step, "a step needs one of run, let, swap, for and if");
    }
}

static void execute_steps(LaunchFileParser *parser, YamlNode list, unsigned depth)
{
    if (depth > MAX_DEPTH)
        yaml_reader_set_error(&parser->reader, list, "steps are nested more than %d deep",
                              MAX_DEPTH);
    YamlNode step;
    for (size_t i = 0;
         (step = yaml_get_item(&parser->reader, list, i)) && can_continue(parser, step); i++)
        execute_step(parser, step, depth);
}

static void add_scratch(LaunchFileParser *parser, const char *name, YamlNode declaration)
{
    g_auto(ExpressionParser) expression = expression_open(parser, declaration);
    const Argument array = expression_parse_array(&expression);
    expression_expect_end(&expression);
    Plan *plan = parser->plan;
    const size_t max = BASE_SCRATCH_BYTES + SCRATCH_PER_DATA_BYTE * plan_get_data_size(plan);
    if (scope_has_kind(parser->scope, name, VARIABLE_BUFFER) ||
        scope_has_kind(parser->scope, name, VARIABLE_NUMBER))
        EXPRESSION_FAIL(&expression, "the name '%.40s' is taken", name);
    if (plan->buffers->len - parser->base->buffers->len >= MAX_SCRATCH_BUFFERS ||
        plan->shared_memory_size - parser->base->shared_memory_size + array.size > max)
        EXPRESSION_FAIL(&expression, "scratch may take %zu MiB in %d buffers for this case",
                        max / MIB, MAX_SCRATCH_BUFFERS);
    if (!launch_file_is_valid(parser))
        return;
    g_autoptr(GError) error = NULL;
    Buffer *buffer = plan_add_scratch(plan, name, array.type, array.size, &error);
    if (!buffer) {
        EXPRESSION_FAIL(&expression, "%s", error->message);
        return;
    }
    buffer->struct_type = array.struct_type;
    scope_set(parser->scope, name, (Variable){VARIABLE_BUFFER, .buffer = plan->buffers->len - 1});
}

static void execute_file(LaunchFileParser *parser, YamlNode root)
{
    YamlReader *reader = &parser->reader;
    yaml_check_keys(reader, root, KEYS("let", "scratch", "launches"));
    if (yaml_get_value(reader, root, "let"))
        execute_let(parser, yaml_get_value(reader, root, "let"));
    YamlNode scratch = yaml_get_value(reader, root, "scratch");
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, scratch, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        add_scratch(parser, name, yaml_get_value(reader, scratch, name));
    }
    YamlNode launches = yaml_require_value(reader, root, "launches");
    execute_steps(parser, launches, 0);
    if (launch_file_is_valid(parser) && parser->plan->launches->len == 0)
        yaml_reader_set_error(reader, launches, "no kernel is launched for this case");
}

Plan *launch_file_make_plan(const Plan *base, const char *path, const char *text,
                            const Program *program, const GpuLimits *limits, GPtrArray *findings)
{
    g_autoptr(Plan) plan = plan_share_buffers(base);
    plan->language = program->language;
    g_autoptr(Scope) scope = scope_new(base);
    LaunchFileParser parser = {.base = base, plan, program, limits, findings, scope};
    YamlReader *reader = &parser.reader;
    execute_file(&parser, yaml_reader_parse(reader, path, text));
    if (reader->error)
        findings_add(findings, FINDING_LAUNCH_ERROR, "%s", reader->reason)->at =
            (SourceLocation){g_strdup(path), reader->line};
    return yaml_reader_close(reader, NULL) && !parser.is_rejected ? g_steal_pointer(&plan) : NULL;
}
