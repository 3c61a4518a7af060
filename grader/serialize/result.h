// The JSON form of a Result, which docs/results.md describes.
#pragma once

#include "model/result.h"

#include <jansson.h>

#define RESULT_FORMAT 1

json_t *result_to_json(const Result *result);
// Returns NULL if `json` is NULL or is not a result.
Result *result_from_json(const json_t *json);
