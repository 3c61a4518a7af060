// The state that the modules of the launch file parser share.
#pragma once

#include "frontend/frontend.h"
#include "frontend/interface.h"
#include "launch/scope.h"
#include "model/limits.h"
#include "model/plan.h"
#include "model/program.h"
#include "util/yaml.h"

#include <glib.h>

typedef struct {
    YamlReader reader;
    const Plan *base;
    Plan *plan;
    const Program *program;
    const GpuLimits *limits;
    GPtrArray *findings;
    Scope *scope;
    size_t parse_cost;      // approximate bytes parsed so far, counting each loop iteration
    double work_item_count; // work-items launched so far
    bool is_rejected;       // launch_shape() rejected a launch and added a finding
} LaunchFileParser;

// Parses one YAML value from left to right. After an error, every token is TOKEN_END.
typedef struct {
    LaunchFileParser *parser;
    YamlNode node;
    char *text;
    const char *cursor;
    unsigned depth;
    unsigned short_circuit_depth; // nonzero inside an operand that && or || short-circuits
} ExpressionParser;

static inline bool launch_file_is_valid(const LaunchFileParser *parser)
{
    return !parser->reader.error && !parser->is_rejected;
}

// A launch file uses the type names of the kernel's language.
static inline const Frontend *launch_file_get_frontend(const LaunchFileParser *parser)
{
    return frontend_get(parser->program->language);
}
