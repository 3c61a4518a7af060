#include "course/reference_forecast.h"
#include "course/assignment.h"
#include "course/calibration_file.h"
#include "course/fingerprint.h"
#include "model/calibration.h"
#include "model/gpu.h"
#include "serialize/calibration.h"
#include "serialize/gpu.h"
#include "serialize/params.h"
#include "util/json.h"

#include <llvm/Config/llvm-config.h>

#define REFERENCE_FORECAST_FORMAT 1

char *reference_forecast_get_path(const Assignment *assignment)
{
    return assignment_get_path(assignment, "assignments", "forecast.json");
}

unsigned reference_forecast_get_model(const Assignment *assignment)
{
    g_autofree char *path = reference_forecast_get_path(assignment);
    g_autoptr(json_t) stored = NULL;
    calibration_file_load(path, REFERENCE_FORECAST_FORMAT, &stored, NULL);
    return reference_forecast_model_from_json(stored);
}

// The part that a student's copy of the course can check.
static char *compute_public_fingerprint(const Assignment *assignment, unsigned model,
                                        GError **error)
{
    Gpu gpu = assignment->course->gpu;
    if (model == FIRST_FORECAST_MODEL) // it uses no optional rate
        memset(&gpu.is_measured, 0, sizeof gpu.is_measured);
    const Case *test = assignment_get_profiled_case(assignment);
    return fingerprint_compute_definition(assignment,
                                          json_pack("[o?o?io]", params_to_json(test->params),
                                                    params_to_json(test->cpu_params), (int)model,
                                                    gpu_to_json(&gpu)),
                                          error);
}

static json_t *compute_fingerprints(const Assignment *assignment, unsigned model, GError **error)
{
    g_autofree char *shared = compute_public_fingerprint(assignment, model, error);
    g_autofree char *dependencies = NULL;
    g_autofree char *secret = NULL;
    if (!shared || !fingerprint_compute_dependencies(assignment, &dependencies, error) ||
        (assignment_has_reference(assignment) &&
         !(secret = fingerprint_compute_references(assignment, false, json_array(), error))))
        return NULL;
    return json_pack("{ss ss* ss*}", "fingerprint", shared, "reference_fingerprint", secret,
                     "dependency_fingerprint", dependencies);
}

bool reference_forecast_load(const Assignment *assignment, ReferenceForecast **reference_forecast,
                             GError **error)
{
    *reference_forecast = NULL;
    g_autofree char *path = reference_forecast_get_path(assignment);
    g_autoptr(json_t) stored = NULL;
    if (!calibration_file_load(path, REFERENCE_FORECAST_FORMAT, &stored, error))
        return false;
    // Counts depend on LLVM's optimizer, so staff recompute forecasts from another version. A file
    // that names none was made from secret data, and has no dependency_fingerprint. A kit cannot
    // recompute, so it uses either kind.
    const uint64_t llvm_version = json_get_unsigned(stored, "llvm");
    if (!stored || (assignment_has_reference(assignment) && llvm_version != LLVM_VERSION_MAJOR))
        return true;
    g_autoptr(json_t) current =
        compute_fingerprints(assignment, reference_forecast_model_from_json(stored), error);
    if (llvm_version == 0)
        json_object_del(current, "dependency_fingerprint");
    const char *key;
    json_t *value;
    json_object_foreach (current, key, value) {
        if (!json_equal(value, json_object_get(stored, key)))
            return true;
    }
    *reference_forecast = current ? reference_forecast_from_json(stored, error) : NULL;
    return *reference_forecast != NULL;
}

bool reference_forecast_save(const Assignment *assignment,
                             const ReferenceForecast *reference_forecast, GError **error)
{
    g_autoptr(json_t) current = compute_fingerprints(assignment, reference_forecast->model, error);
    if (!current)
        return false;
    g_autoptr(json_t) stored =
        json_pack("{si ss}", "format", REFERENCE_FORECAST_FORMAT, "assignment", assignment->name);
    json_object_update(stored, current);
    json_object_update_new(stored, reference_forecast_to_json(reference_forecast));
    g_autofree char *path = reference_forecast_get_path(assignment);
    return json_save(stored, path, error);
}
