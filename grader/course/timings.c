#include "course/timings.h"
#include "course/assignment.h"
#include "course/calibration_file.h"
#include "course/description.h"
#include "course/fingerprint.h"
#include "model/calibration.h"
#include "serialize/calibration.h"
#include "serialize/params.h"
#include "util/error.h"
#include "util/json.h"

#define TIMINGS_FORMAT 1

char *timings_get_path(const Assignment *assignment, const char *device_name)
{
    g_autofree char *slug = description_make_slug(device_name);
    g_autofree char *file = g_strconcat("timings/", slug, ".json", NULL);
    return assignment_get_path(assignment, "reference", file);
}

char *timings_compute_fingerprint(const Assignment *assignment, GError **error)
{
    const Case *timed = assignment_get_timed_case(assignment);
    g_autofree char *dependencies = NULL;
    g_autofree char *hidden_data = NULL;
    if (!fingerprint_compute_dependencies(assignment, &dependencies, error) ||
        !fingerprint_compute_hidden_data(assignment, &hidden_data, error))
        return NULL;
    return fingerprint_compute_references(
        assignment, true,
        timed ? json_pack("[o?o?s*s*]", params_to_json(timed->params),
                          params_to_json(timed->cpu_params), dependencies, hidden_data)
              : json_array(),
        error);
}

bool timings_load(const Assignment *assignment, const char *device_name, ReferenceTimings *timings,
                  GError **error)
{
    *timings = (ReferenceTimings){};
    g_autofree char *path = timings_get_path(assignment, device_name);
    g_autoptr(json_t) stored = NULL;
    if (!calibration_file_load(path, TIMINGS_FORMAT, &stored, error))
        return false;
    if (!stored)
        return true;
    if (json_get_number(stored, "baseline_ratio") <= 0)
        return error_set(error, ERROR_COURSE,
                         "%s has no baseline_ratio; 'clgrade calibrate' regenerates it", path);
    g_autofree char *current = timings_compute_fingerprint(assignment, error);
    if (current && g_str_equal(current, json_get_string(stored, "fingerprint")))
        *timings = reference_timings_from_json(stored);
    return current != NULL;
}

bool timings_save(const Assignment *assignment, const ReferenceTimings *timings, GError **error)
{
    g_autofree char *current = timings_compute_fingerprint(assignment, error);
    if (!current)
        return false;
    g_autoptr(json_t) stored = json_pack("{si ss ss}", "format", TIMINGS_FORMAT, "assignment",
                                         assignment->name, "fingerprint", current);
    const Case *timed = assignment_get_timed_case(assignment);
    json_object_set_new(stored, "params",
                        params_to_json(timings->device.is_cpu ? timed->cpu_params : timed->params));
    json_object_update_new(stored, reference_timings_to_json(timings));
    g_autofree char *path = timings_get_path(assignment, timings->device.name);
    return json_save(stored, path, error);
}
