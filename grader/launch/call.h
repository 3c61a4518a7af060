// Parses the `run` steps of a launch file.
#pragma once

#include "launch/parser.h"
#include "util/yaml.h"

// Appends the launch of `step` to `parser->plan`, unless it has no work-items. Errors go to
// `parser->reader` or `parser->findings`.
void launch_file_add_call(LaunchFileParser *parser, YamlNode step);
