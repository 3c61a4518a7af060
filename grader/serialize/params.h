// Converts Params to and from a JSON object. Stored fingerprints depend on this form.
#pragma once

#include "model/params.h"

#include <jansson.h>

// Returns a new reference, or NULL if `params` is NULL.
json_t *params_to_json(const Params *params);
// Adds the members of `json` to `params`.
void params_add_from_json(Params *params, const json_t *json);
