// Converts a result to the formats of Gradescope, Classroom 50 and PrairieLearn. Each function
// fails if the result has no score and the platform would record that as zero.
#pragma once

#include "model/result.h"

#include <glib.h>
#include <jansson.h>

json_t *platform_gradescope(const Result *result, GError **error);
json_t *platform_classroom50(const Result *result, GError **error);
json_t *platform_prairielearn(const Result *result, GError **error);
