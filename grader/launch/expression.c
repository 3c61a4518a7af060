#include "launch/expression.h"
#include "launch/number.h"
#include "launch/parser.h"
#include "launch/scope.h"
#include "model/plan.h"
#include "model/scalar.h"
#include "model/sources.h"
#include "model/struct_type.h"
#include "util/tokens.h"
#include "util/yaml.h"

#include <inttypes.h>
#include <math.h>

#define MAX_NESTING 32
#define EXPRESSION_BASE_COST 16

// The items of a list are joined with commas, which also undoes YAML's split of "[min(a, b)]".
ExpressionParser expression_open(LaunchFileParser *parser, YamlNode node)
{
    YamlReader *reader = &parser->reader;
    const bool is_list = node && node->type == YAML_SEQUENCE_NODE;
    GString *text = g_string_new(is_list ? "" : yaml_get_string(reader, node, ""));
    YamlNode item;
    for (size_t i = 0;
         is_list && text->len < MAX_LAUNCH_FILE_BYTES && (item = yaml_get_item(reader, node, i));
         i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", yaml_get_string(reader, item, ""));
    parser->parse_cost += EXPRESSION_BASE_COST + text->len;
    char *joined = g_string_free(text, FALSE);
    return (ExpressionParser){parser, node, joined, joined};
}

void expression_clear(ExpressionParser *expression)
{
    g_free(expression->text);
}

static Token peek_token(const ExpressionParser *expression)
{
    const char *cursor = expression->parser->reader.error ? "" : expression->cursor;
    return token_next(&cursor);
}

static void report_unexpected_token(ExpressionParser *expression, const char *expected)
{
    const Token token = peek_token(expression);
    if (token.kind == TOKEN_END)
        EXPRESSION_FAIL(expression, "expected %s after '%.60s'", expected, expression->text);
    else
        EXPRESSION_FAIL(expression, "expected %s at '%.40s'", expected, token.start);
}

bool expression_accept(ExpressionParser *expression, const char *symbol)
{
    const Token token = peek_token(expression);
    const size_t length = strlen(symbol);
    if (token.kind == TOKEN_PUNCTUATOR ? strncmp(token.start, symbol, length) != 0
                                       : !token_is(token, symbol))
        return false;
    expression->cursor = token.start + length;
    return true;
}

void expression_expect(ExpressionParser *expression, const char *symbol)
{
    if (expression_accept(expression, symbol))
        return;
    g_autofree char *quoted = g_strdup_printf("'%s'", symbol);
    report_unexpected_token(expression, quoted);
}

void expression_expect_end(ExpressionParser *expression)
{
    expression_accept(expression, ";"); // optional, as in C
    if (peek_token(expression).kind != TOKEN_END)
        report_unexpected_token(expression, "the end of the expression");
}

char *expression_parse_name(ExpressionParser *expression)
{
    const Token token = peek_token(expression);
    if (token.kind != TOKEN_WORD) {
        report_unexpected_token(expression, "a name");
        return g_strdup("");
    }
    expression->cursor = token.start + token.length;
    return g_strndup(token.start, token.length);
}

char *expression_peek_name(const ExpressionParser *expression)
{
    const Token name = peek_token(expression);
    const char *after = name.start + name.length;
    // At the end of the text this matches the terminating NUL of the set.
    return name.kind == TOKEN_WORD && strchr(",;)", *token_next(&after).start)
               ? g_strndup(name.start, name.length)
               : NULL;
}

static void report_unknown_name(ExpressionParser *expression, const char *name)
{
    g_autofree char *known = scope_list_names(expression->parser->scope);
    EXPRESSION_FAIL(expression, "'%.40s' is not defined; the defined names are: %.200s", name,
                    known);
}

// Each operator precedes any operator that is its prefix.
static const struct {
    const char *symbol;
    unsigned precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
                 {"<=", 7}, {">=", 7}, {"<", 7},  {">", 7},  {"|", 3},  {"^", 4},
                 {"&", 5},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

static Number apply_operator(ExpressionParser *expression, const char *symbol, Number left,
                             Number right)
{
    Number result;
    const char *reason = number_apply_operator(symbol, left, right, &result);
    if (reason && !expression->short_circuit_depth)
        EXPRESSION_FAIL(expression, "'%.60s' %s", expression->text, reason);
    return reason ? (Number){} : result;
}

static Number round_to_integer(ExpressionParser *expression, Number number,
                               double (*round_double)(double))
{
    if (!number.is_float)
        return number;
    // The sum reports a result that is out of range.
    const double clamped = fmax(fmin(round_double(number.real), 0x1p65), -0x1p65);
    return apply_operator(expression, "+", number_from_integer((__int128)clamped), (Number){});
}

static Number divide_rounding_up(ExpressionParser *expression, Number a, Number b)
{
    const Number quotient = apply_operator(expression, "/", a, b);
    if (quotient.is_float)
        return round_to_integer(expression, quotient, ceil);
    return number_from_integer(quotient.integer + (b.integer != 0 && a.integer % b.integer != 0 &&
                                                   (a.integer < 0) == (b.integer < 0)));
}

static Number read_element_count(ExpressionParser *expression)
{
    const LaunchFileParser *parser = expression->parser;
    g_autofree char *name = expression_parse_name(expression);
    if (scope_has_kind(parser->scope, name, VARIABLE_BUFFER))
        return number_from_integer(buffer_get_element_count(
            parser->plan->buffers->pdata[scope_find(parser->scope, name)->buffer]));
    EXPRESSION_FAIL(expression, "'%.40s' is not a buffer", name);
    return (Number){};
}

static Number read_call_arguments(ExpressionParser *expression, const char *name)
{
    if (!g_strv_contains(KEYS("min", "max", "ceil_div", "floor", "ceil", "length"), name))
        EXPRESSION_FAIL(
            expression,
            "there is no function '%.40s'; there are min, max, ceil_div, floor, ceil and length",
            name);
    if (g_str_equal(name, "length"))
        return read_element_count(expression);
    const Number a = expression_parse_number(expression);
    if (g_str_equal(name, "floor") || g_str_equal(name, "ceil"))
        return round_to_integer(expression, a, g_str_equal(name, "floor") ? floor : ceil);
    expression_expect(expression, ",");
    const Number b = expression_parse_number(expression);
    if (g_str_equal(name, "ceil_div"))
        return divide_rounding_up(expression, a, b);
    const Number chosen =
        number_is_true(apply_operator(expression, g_str_equal(name, "min") ? "<" : ">", a, b)) ? a
                                                                                               : b;
    return a.is_float || b.is_float ? number_from_double(number_to_double(chosen)) : chosen;
}

static Number evaluate_macro(const ExpressionParser *expression, const char *text)
{
    g_auto(ExpressionParser) macro = *expression;
    macro.cursor = macro.text = g_strdup(text);
    macro.parser->parse_cost += strlen(text);
    const Number value = expression_parse_number(&macro);
    expression_expect_end(&macro);
    return value;
}

// Reads the rest of a name such as `camera.position[1]`, whose first part is the struct `value`.
static Number read_struct_scalar(ExpressionParser *expression, const Argument *value)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (;;) {
        if (expression_accept(expression, ".")) {
            g_autofree char *field = expression_parse_name(expression);
            g_string_append_printf(path, "%s%s", path->len ? "." : "", field);
        } else if (expression_accept(expression, "[")) {
            g_string_append_printf(path, "[%" PRId64 "]", expression_parse_integer(expression));
            expression_expect(expression, "]");
        } else {
            break;
        }
    }
    const StructType *type = value->struct_type;
    const StructScalar *scalar = struct_type_find_scalar(type, path->str);
    if (scalar)
        return number_load(scalar->type, (const uint8_t *)value->value + scalar->offset);
    EXPRESSION_FAIL(expression, "'%s' is a %s, and a number such as %s.%s is needed here",
                    value->name, type->name, value->name,
                    g_array_index(type->scalars, StructScalar, 0).name);
    return (Number){};
}

static Number get_variable(ExpressionParser *expression, const char *name)
{
    const Variable *variable = scope_find(expression->parser->scope, name);
    if (!variable)
        report_unknown_name(expression, name);
    else if (variable->kind == VARIABLE_NUMBER)
        return variable->number;
    else if (variable->kind == VARIABLE_MACRO)
        return evaluate_macro(expression, variable->text);
    else if (variable->kind == VARIABLE_BUFFER || variable->argument->kind == ARGUMENT_LOCAL)
        EXPRESSION_FAIL(expression, "'%s' is %s, and a number is needed here", name,
                        variable->kind == VARIABLE_BUFFER ? "a buffer" : "an array");
    else if (variable->argument->struct_type)
        return read_struct_scalar(expression, variable->argument);
    else
        return number_load(variable->argument->type, variable->argument->value);
    return (Number){};
}

static Number read_literal(ExpressionParser *expression)
{
    const char *cursor = peek_token(expression).start;
    Number value = {};
    if (number_parse_literal(&cursor, &value))
        expression->cursor = cursor;
    else
        report_unexpected_token(expression, "a number or a name");
    return value;
}

static Number read_operand(ExpressionParser *expression)
{
    Number value = {};
    if (++expression->depth > MAX_NESTING) {
        EXPRESSION_FAIL(expression, "this is nested more than %d deep", MAX_NESTING);
    } else if (expression_accept(expression, "-")) {
        value = apply_operator(expression, "-", value, read_operand(expression));
    } else if (expression_accept(expression, "!")) {
        value = apply_operator(expression, "==", value, read_operand(expression));
    } else if (expression_accept(expression, "(")) {
        value = expression_parse_number(expression);
        expression_expect(expression, ")");
    } else if (peek_token(expression).kind == TOKEN_WORD) {
        g_autofree char *name = expression_parse_name(expression);
        const bool is_call = expression_accept(expression, "(");
        value = is_call ? read_call_arguments(expression, name) : get_variable(expression, name);
        if (is_call)
            expression_expect(expression, ")");
    } else {
        value = read_literal(expression);
    }
    expression->depth--;
    return value;
}

// Returns the index of the operator that comes next, or the count of operators.
static size_t peek_operator(const ExpressionParser *expression)
{
    const char *start = peek_token(expression).start;
    size_t i = 0;
    while (i < G_N_ELEMENTS(operators) && !g_str_has_prefix(start, operators[i].symbol))
        i++;
    return i;
}

static Number read_binary_expression(ExpressionParser *expression, unsigned precedence)
{
    Number left = read_operand(expression);
    for (size_t i; (i = peek_operator(expression)) < G_N_ELEMENTS(operators) &&
                   operators[i].precedence > precedence;) {
        const char *symbol = operators[i].symbol;
        const bool is_short_circuited = g_str_equal(symbol, number_is_true(left) ? "||" : "&&");
        expression_accept(expression, symbol);
        expression->short_circuit_depth += is_short_circuited;
        const Number right = read_binary_expression(expression, operators[i].precedence);
        expression->short_circuit_depth -= is_short_circuited;
        left = apply_operator(expression, symbol, left, right);
    }
    return left;
}

Number expression_parse_number(ExpressionParser *expression)
{
    return read_binary_expression(expression, 0);
}

int64_t expression_parse_integer(ExpressionParser *expression)
{
    const Number number = expression_parse_number(expression);
    int64_t integer;
    if (!number_store(number, CLG_LONG, &integer))
        EXPRESSION_FAIL(expression, "'%.60s' %s", expression->text,
                        number.is_float
                            ? "has a float where an integer is needed; use floor() or ceil()"
                            : "is too large");
    return integer;
}

static Number read_update(ExpressionParser *expression, const char *name)
{
    static const char *const symbols[][2] = {{"+", "+="}, {"-", "-="},   {"*", "*="},  {"/", "/="},
                                             {"%", "%="}, {"<<", "<<="}, {">>", ">>="}};
    if (expression_accept(expression, "++"))
        return apply_operator(expression, "+", get_variable(expression, name),
                              number_from_integer(1));
    if (expression_accept(expression, "--"))
        return apply_operator(expression, "-", get_variable(expression, name),
                              number_from_integer(1));
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (expression_accept(expression, symbols[i][1])) {
            const Number before = get_variable(expression, name);
            return apply_operator(expression, symbols[i][0], before,
                                  expression_parse_number(expression));
        }
    }
    report_unexpected_token(expression, "'=' or an update such as '+='");
    return (Number){};
}

static void read_assignment(ExpressionParser *expression)
{
    Scope *scope = expression->parser->scope;
    expression_accept(expression, "int"); // optional, as in C
    g_autofree char *name = expression_parse_name(expression);
    const bool is_plain = expression_accept(expression, "=");
    g_autofree char *source_name = is_plain ? expression_peek_name(expression) : NULL;
    const Variable *source = source_name ? scope_find(scope, source_name) : NULL;
    const bool is_buffer = source && source->kind == VARIABLE_BUFFER;
    if (scope_has_kind(scope, name, is_buffer ? VARIABLE_NUMBER : VARIABLE_BUFFER)) {
        EXPRESSION_FAIL(expression, "'%s' cannot name both a buffer and a number", name);
    } else if (is_buffer || (source && source->kind == VARIABLE_ARGUMENT)) {
        expression_accept(expression, source_name);
        scope_set(scope, name, *source);
    } else {
        const Number value =
            is_plain ? expression_parse_number(expression) : read_update(expression, name);
        scope_set(scope, name, (Variable){VARIABLE_NUMBER, value});
    }
}

void expression_parse_assignments(ExpressionParser *expression)
{
    do
        read_assignment(expression);
    while (expression_accept(expression, ","));
}

// Returns an array of one element of the type, which a define may name.
static Argument read_element_type(ExpressionParser *expression)
{
    const LaunchFileParser *parser = expression->parser;
    g_autofree char *word = expression_parse_name(expression);
    const char *name = scope_has_kind(parser->scope, word, VARIABLE_MACRO)
                           ? scope_find(parser->scope, word)->text
                           : word;
    const StructType *struct_type = plan_find_struct_type(parser->plan, name);
    if (struct_type)
        return (Argument){ARGUMENT_LOCAL, .type = CLG_UCHAR, .size = struct_type->size,
                          .struct_type = struct_type};
    Argument element = {ARGUMENT_LOCAL};
    unsigned lane_count = 1;
    if (!launch_file_get_frontend(parser)->parse_type(name, &element.type, &lane_count))
        EXPRESSION_FAIL(expression, "expected a type and a count, such as float[n], at '%.40s'",
                        name);
    element.size = ((size_t)lane_count + (lane_count == 3)) * scalar_get_size(element.type);
    return element;
}

// No buffer can be empty, so a count of 0 gives one element.
Argument expression_parse_array(ExpressionParser *expression)
{
    Argument array = read_element_type(expression);
    expression_expect(expression, "[");
    const int64_t count = expression_parse_integer(expression);
    expression_expect(expression, "]");
    if (count < 0)
        EXPRESSION_FAIL(expression, "'%.60s' has a negative count", expression->text);
    array.size *= MIN((size_t)MAX(count, 1), PLAN_MAX_BYTES);
    array.size = MIN(array.size, PLAN_MAX_BYTES);
    return array;
}
