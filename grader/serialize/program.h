// Converts a Program to and from the JSON that the sanitizer worker replies with.
#pragma once

#include "model/program.h"

#include <jansson.h>

// Returns a new reference.
json_t *program_to_json(const Program *program);

// Never fails: `json` is untrusted, so missing values read as zero and enumerators are reduced to
// their range. The caller frees the result.
Program *program_from_json(const json_t *json);
