// What forecasts are compared with: the timed case's launches on a GPU, and the forecasts for the
// solution and the baseline. They are stored, so that a student needs no reference.
#pragma once

#include "evaluate/options.h"
#include "model/calibration.h"

#include <glib.h>

// Forecasts the solution and the baseline.
ReferenceForecast *evaluator_compute_reference_forecast(Evaluator *evaluator, GError **error);

bool evaluator_load_reference_forecast(Evaluator *evaluator, GError **error);
// Forecasts otherwise use the model of the stored forecast, so that an upgrade changes no score.
void evaluator_use_latest_model(Evaluator *evaluator);
