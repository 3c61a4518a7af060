#include "serialize/calibration.h"
#include "model/calibration.h"
#include "model/gpu.h"
#include "serialize/evidence.h"
#include "serialize/fields.h"
#include "serialize/plan.h"
#include "util/json.h"

static const Field timings_fields[] = {
    FIELD(ReferenceTimings, solution_seconds, "solution_seconds"),
    FIELD(ReferenceTimings, baseline_seconds, "baseline_seconds"),
    FIELD(ReferenceTimings, baseline_ratio, "baseline_ratio"),
    FIELD(ReferenceTimings, pair_count, "pairs"),
    FIELD(ReferenceTimings, data_bytes, "data_bytes"),
    FIELD(ReferenceTimings, copy_rate, "copy_bytes_per_second"),
    {},
};

json_t *device_identity_to_json(DeviceIdentity device)
{
    return json_pack("{ss? ss ss? ss?}", "name", device.name, "kind", device.is_cpu ? "cpu" : "gpu",
                     "platform", device.platform, "driver", device.driver);
}

DeviceIdentity device_identity_from_json(const json_t *json)
{
    return (DeviceIdentity){g_intern_string(json_get_string(json, "name")),
                            g_intern_string(json_get_string(json, "platform")),
                            g_intern_string(json_get_string(json, "driver")),
                            !g_str_equal(json_get_string(json, "kind"), "gpu")};
}

json_t *reference_timings_to_json(const ReferenceTimings *timings)
{
    json_t *json =
        fields_write(json_pack("{so}", "device", device_identity_to_json(timings->device)),
                     timings_fields, timings);
    json_object_set_new(json, "interval",
                        json_pack("[ff]", timings->ratio_low, timings->ratio_high));
    return json;
}

ReferenceTimings reference_timings_from_json(const json_t *json)
{
    const json_t *interval = json_object_get(json, "interval");
    ReferenceTimings timings = {device_identity_from_json(json_object_get(json, "device")),
                                .ratio_low = json_number_value(json_array_get(interval, 0)),
                                .ratio_high = json_number_value(json_array_get(interval, 1))};
    fields_read(json, timings_fields, &timings);
    return timings;
}

json_t *reference_forecast_to_json(const ReferenceForecast *forecast)
{
    return json_pack("{si si so so* so* so*}", "model", (int)forecast->model, "llvm",
                     (int)forecast->llvm_version, "gpu", json_new_string(forecast->gpu_name),
                     "solution", reference_cost_to_json(&forecast->solution), "baseline",
                     reference_cost_to_json(&forecast->baseline), "plan",
                     forecast->gpu_plan ? plan_to_json(forecast->gpu_plan) : NULL);
}

unsigned reference_forecast_model_from_json(const json_t *json)
{
    return json && json_get_unsigned(json, "model") <= FIRST_FORECAST_MODEL ? FIRST_FORECAST_MODEL
                                                                            : FORECAST_MODEL;
}

ReferenceForecast *reference_forecast_from_json(const json_t *json, GError **error)
{
    const json_t *plan = json_object_get(json, "plan");
    const ReferenceForecast forecast = {
        .gpu_name = g_intern_string(json_get_string(json, "gpu")),
        .llvm_version = (unsigned)json_get_unsigned(json, "llvm"),
        .model = reference_forecast_model_from_json(json),
        .solution = reference_cost_from_json(json_object_get(json, "solution")),
        .baseline = reference_cost_from_json(json_object_get(json, "baseline")),
        .gpu_plan = plan ? plan_from_json(plan, error) : NULL,
    };
    return plan && !forecast.gpu_plan ? NULL : g_memdup2(&forecast, sizeof forecast);
}
