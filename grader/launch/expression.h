// Parses and evaluates C's expressions and assignments over a launch file's names. Errors
// go to the parser's YamlReader, which keeps the first.
#pragma once

#include "launch/number.h"
#include "launch/parser.h"
#include "model/plan.h"
#include "util/yaml.h"

#include <glib.h>
#include <stdint.h>

#define EXPRESSION_FAIL(expression, ...)                                                           \
    yaml_reader_set_error(&(expression)->parser->reader, (expression)->node, __VA_ARGS__)

// The caller releases the result with expression_clear().
ExpressionParser expression_open(LaunchFileParser *parser, YamlNode node);
void expression_clear(ExpressionParser *expression);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExpressionParser, expression_clear)

// Consumes `symbol` and returns true if it is the next token.
bool expression_accept(ExpressionParser *expression, const char *symbol);

// Consumes `symbol`, or reports an error if it is not the next token.
void expression_expect(ExpressionParser *expression, const char *symbol);
void expression_expect_end(ExpressionParser *expression);

// Returns "" after an error. The caller frees the result.
char *expression_parse_name(ExpressionParser *expression);

// Returns the next operand if it is a single name, and NULL otherwise. The caller frees it.
char *expression_peek_name(const ExpressionParser *expression);

Number expression_parse_number(ExpressionParser *expression);

// Like expression_parse_number(), but reports an error unless the result is an int64_t.
int64_t expression_parse_integer(ExpressionParser *expression);

// Executes a list such as "a = 1, b *= 2, c++".
void expression_parse_assignments(ExpressionParser *expression);

// Parses a declaration such as "int[n / 2]", and returns it as a local array without a name.
Argument expression_parse_array(ExpressionParser *expression);
