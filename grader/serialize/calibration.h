// The JSON forms of timings and forecasts, without the keys that say whether they are current. The
// caller owns each returned pointer.
#pragma once

#include "model/calibration.h"

#include <glib.h>
#include <jansson.h>

json_t *device_identity_to_json(DeviceIdentity device);
DeviceIdentity device_identity_from_json(const json_t *json);

json_t *reference_timings_to_json(const ReferenceTimings *timings);
ReferenceTimings reference_timings_from_json(const json_t *json);

json_t *reference_forecast_to_json(const ReferenceForecast *forecast);
// Fails as plan_from_json() does.
ReferenceForecast *reference_forecast_from_json(const json_t *json, GError **error);
// A file that names no model has the first. Without a file, `json` is NULL, and the model is the
// latest.
unsigned reference_forecast_model_from_json(const json_t *json);
