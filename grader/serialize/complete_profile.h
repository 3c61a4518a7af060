// The JSON form of a CompleteProfileUsage.
#pragma once

#include "model/complete_profile.h"

#include <jansson.h>

json_t *complete_profile_usage_to_json(const CompleteProfileUsage *usage);
CompleteProfileUsage complete_profile_usage_from_json(const json_t *json);
