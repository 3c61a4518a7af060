// Reads and writes assignments/NAME/forecast.json, the forecasts for the reference kernels.
#pragma once

#include "course/assignment.h"
#include "model/calibration.h"

#include <glib.h>

char *reference_forecast_get_path(const Assignment *assignment);
// Returns the forecast model that the file was made with, or the latest if it cannot be read.
unsigned reference_forecast_get_model(const Assignment *assignment);
// Sets `*reference_forecast` to NULL if the file is missing or out of date.
bool reference_forecast_load(const Assignment *assignment, ReferenceForecast **reference_forecast,
                             GError **error);
bool reference_forecast_save(const Assignment *assignment,
                             const ReferenceForecast *reference_forecast, GError **error);
