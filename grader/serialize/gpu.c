#include "model/gpu.h"
#include "serialize/gpu.h"
#include "util/error.h"
#include "util/json.h"

static const char builtin_description[] = {
#include "embed/devices/nvidia-h200.json.inc"
};

Gpu gpu_get_builtin(void)
{
    g_autoptr(json_t) json = json_loads(builtin_description, 0, NULL);
    g_autoptr(GError) error = NULL;
    Gpu gpu = {};
    if (!gpu_from_json(json, &gpu, &error))
        g_error("the built-in device description is invalid: %s", error->message);
    return gpu;
}

// Keeps the first error in `*error`, and returns 1 for an invalid value.
static double read_positive(const json_t *json, const char *section, const char *key,
                            GError **error)
{
    const double value = json_get_number(json_object_get(json, section), key);
    const bool is_size = g_str_equal(section, "sizes");
    if (value > 0 && (!is_size || (value >= 1 && value <= UINT_MAX)))
        return value;
    if (!*error)
        error_set(error, ERROR_INPUT, "'%s' in '%s' must be a positive number", key, section);
    return 1;
}

static bool is_power_of_two(unsigned value)
{
    return (value & (value - 1)) == 0;
}

static bool validate_geometry(const Gpu *gpu, GError **error)
{
    const unsigned ascending_sizes[] = {gpu->size.bank_bytes, gpu->size.widest_access,
                                        gpu->size.sector_bytes, gpu->size.line_bytes,
                                        gpu->size.slice_bytes};
    for (size_t i = 0; i < G_N_ELEMENTS(ascending_sizes); i++) {
        if (!is_power_of_two(ascending_sizes[i]) ||
            (i > 0 && ascending_sizes[i] < ascending_sizes[i - 1]))
            return error_set(error, ERROR_INPUT,
                             "bank_bytes, widest_access, sector_bytes, line_bytes and "
                             "slice_bytes must be powers of two, each at least the one before");
    }
    return (is_power_of_two(gpu->size.warp) && gpu->size.warp <= GPU_MAX_WARP &&
            is_power_of_two(gpu->size.banks) && gpu->size.banks <= GPU_MAX_BANKS) ||
           error_set(error, ERROR_INPUT, "warp and banks must be powers of two, up to %d",
                     GPU_MAX_WARP);
}

static void read_optional_values(const json_t *json, Gpu *gpu, GError **error)
{
#define READ_OPTIONAL(member, section, key)                                                        \
    gpu->is_measured.key = json_object_get(json_object_get(json, section), #key) != NULL;          \
    gpu->member.key = gpu->is_measured.key ? read_positive(json, section, #key, error) : 0;
#define READ_OPTIONAL_RATE(key, fallback) READ_OPTIONAL(rate, "rates", key)
#define READ_OPTIONAL_LATENCY(key, fallback) READ_OPTIONAL(latency, "latencies", key)
    GPU_OPTIONAL_RATES(READ_OPTIONAL_RATE)
    GPU_OPTIONAL_LATENCIES(READ_OPTIONAL_LATENCY)
    gpu_derive_unmeasured(gpu);
}

bool gpu_from_json(const json_t *json, Gpu *gpu, GError **error)
{
    g_autoptr(GError) local_error = NULL;
    g_strlcpy(gpu->name, json_get_string(json, "name"), sizeof gpu->name);
#define READ_SIZE(key) gpu->size.key = (unsigned)read_positive(json, "sizes", #key, &local_error);
#define READ_RATE(key) gpu->rate.key = read_positive(json, "rates", #key, &local_error);
#define READ_LATENCY(key) gpu->latency.key = read_positive(json, "latencies", #key, &local_error);
    GPU_SIZES(READ_SIZE)
    GPU_RATES(READ_RATE)
    GPU_LATENCIES(READ_LATENCY)
    read_optional_values(json, gpu, &local_error);
    gpu->model = json_get_bool(json, "first_model") ? FIRST_FORECAST_MODEL : FORECAST_MODEL;
    const bool has_transfers = json_object_get(json, "transfers") != NULL;
#define READ_TRANSFER(key)                                                                         \
    gpu->transfer.key = has_transfers ? read_positive(json, "transfers", #key, &local_error) : 0;
    GPU_TRANSFERS(READ_TRANSFER)
    return local_error ? error_set(error, ERROR_INPUT, "%s", local_error->message)
                       : validate_geometry(gpu, error);
}

json_t *gpu_to_json(const Gpu *gpu)
{
    json_t *sizes = json_object();
    json_t *rates = json_object();
    json_t *latencies = json_object();
#define WRITE_SIZE(key) json_object_set_new(sizes, #key, json_integer(gpu->size.key));
#define WRITE_RATE(key) json_object_set_new(rates, #key, json_new_finite(gpu->rate.key));
#define WRITE_LATENCY(key) json_object_set_new(latencies, #key, json_new_finite(gpu->latency.key));
    GPU_SIZES(WRITE_SIZE)
    GPU_RATES(WRITE_RATE)
    GPU_LATENCIES(WRITE_LATENCY)
#define WRITE_OPTIONAL_RATE(key, fallback)                                                         \
    if (gpu->is_measured.key)                                                                      \
    WRITE_RATE(key)
#define WRITE_OPTIONAL_LATENCY(key, fallback)                                                      \
    if (gpu->is_measured.key)                                                                      \
    WRITE_LATENCY(key)
    GPU_OPTIONAL_RATES(WRITE_OPTIONAL_RATE)
    GPU_OPTIONAL_LATENCIES(WRITE_OPTIONAL_LATENCY)
    return json_pack("{si so so so so so*}", "format", GPU_FORMAT, "name",
                     json_new_string(gpu->name), "sizes", sizes, "rates", rates, "latencies",
                     latencies, "first_model", gpu_has_first_model(gpu) ? json_true() : NULL);
}

json_t *gpu_to_description(const Gpu *gpu)
{
    json_t *description = gpu_to_json(gpu);
    if (gpu->transfer.latency == 0)
        return description;
    json_t *transfers = json_object();
#define WRITE_TRANSFER(key)                                                                        \
    json_object_set_new(transfers, #key, json_new_finite(gpu->transfer.key));
    GPU_TRANSFERS(WRITE_TRANSFER)
    json_object_set_new(description, "transfers", transfers);
    return description;
}
