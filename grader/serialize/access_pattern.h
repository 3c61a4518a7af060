// The form of a line's patterns in a worker's reply, which is untrusted.
#pragma once

#include "model/access_pattern.h"

#include <jansson.h>

json_t *line_pattern_to_json(const LinePattern *pattern);
LinePattern line_pattern_from_json(const json_t *json);
