#include "model/profile_summary.h"
#include "model/counts.h"
#include "model/forecast.h"
#include "model/gpu.h"
#include "serialize/counts.h"
#include "serialize/fields.h"
#include "serialize/language.h"
#include "serialize/profile_summary.h"
#include "util/json.h"

#include <math.h>

static const char *const method_names[] = {[PROFILE_METHOD_FULL] = "whole",
                                           [PROFILE_METHOD_SAMPLED] = "sample",
                                           [PROFILE_METHOD_SCALED] = "scaled"};
static const char *const gpu_size_method_names[] = {
    [GPU_SIZE_UNCHECKED] = "none", [GPU_SIZE_SAMPLED] = "sample", [GPU_SIZE_FULL] = "whole"};

#define COUNT_FIELD(name) OPTIONAL_FIELD(Counts, name, #name),
static const Field count_fields[] = {COUNTS(COUNT_FIELD){}};

static const Field request_fields[] = {
    FIELD(MemoryRequest, width, "width"),
    FIELD(MemoryRequest, sector_bytes, "sector_bytes"),
    FIELD(MemoryRequest, line_bytes, "line_bytes"),
    {},
};

static const Field line_fields[] = {
    FIELD(LineSummary, file, "file"),
    FIELD(LineSummary, line, "line"),
    FIELD(LineSummary, source, "source"),
    FIELD(LineSummary, cost_fraction, "share"),
    {},
};

static const Field advice_fields[] = {
    OPTIONAL_FIELD(Advice, kernel, "kernel"),
    OPTIONAL_FIELD(Advice, file, "file"),
    FIELD(Advice, line, "line"),
    OPTIONAL_FIELD(Advice, source, "source"),
    FIELD(Advice, message, "message"),
    FIELD(Advice, hint, "hint"),
    OPTIONAL_FIELD(Advice, saved_fraction, "saving"),
    FIELD(Advice, is_for_larger_launch, "for_larger_launch"),
    {},
};

static const Field kernel_fields[] = {
    FIELD(KernelSummary, name, "name"),
    FIELD(KernelSummary, launch_count, "launches"),
    FIELD(KernelSummary, groups, "groups"),
    FIELD(KernelSummary, group_size, "group_size"),
    FIELD(KernelSummary, local_bytes, "local_bytes"),
    FIELD(KernelSummary, private_bytes, "private_bytes"),
    FIELD(KernelSummary, private_arrays, "private_arrays"),
    FIELD(KernelSummary, registers, "registers"),
    FIELD(KernelSummary, occupancy, "occupancy"),
    FIELD(KernelSummary, occupancy_limit, "occupancy_limit"),
    FIELD(KernelSummary, memory_bytes, "memory_bytes"),
    FIELD(KernelSummary, intensity, "intensity"),
    {},
};

static const Field totals_fields[] = {
    FIELD(ProfileTotals, global_sectors, "global_sectors"),
    FIELD(ProfileTotals, private_passes, "private_passes"),
    FIELD(ProfileTotals, global_atomics, "global_atomics"),
    FIELD(ProfileTotals, bank_conflicts, "bank_conflicts"),
    FIELD(ProfileTotals, local_requests, "local_requests"),
    FIELD(ProfileTotals, active_lanes, "active_lanes"),
    FIELD(ProfileTotals, idle_lanes, "idle_lanes"),
    FIELD(ProfileTotals, data_sectors, "data_sectors"),
    {},
};

static const Field program_fields[] = {
    FIELD(ProgramTotals, launch_count, "launches"),
    FIELD(ProgramTotals, flops, "flops"),
    FIELD(ProgramTotals, upload_count, "transfers_to_device"),
    FIELD(ProgramTotals, upload_bytes, "bytes_to_device"),
    FIELD(ProgramTotals, download_count, "transfers_to_host"),
    FIELD(ProgramTotals, download_bytes, "bytes_to_host"),
    FIELD(ProgramTotals, pageable_bytes, "pageable_bytes"),
    FIELD(ProgramTotals, migrated_bytes, "migrated_bytes"),
    FIELD(ProgramTotals, transfer_seconds, "transfer_seconds"),
    FIELD(ProgramTotals, total_seconds, "total_seconds"),
    FIELD(ProgramTotals, overlap, "overlap"),
    {},
};

static const Field resource_fields[] = {
    FIELD(KernelResources, registers, "registers"),
    FIELD(KernelResources, spill_bytes, "spill_bytes"),
    FIELD(KernelResources, stack_bytes, "stack_bytes"),
    {},
};

static const Field measurement_fields[] = {
    FIELD(Measurement, transfer_seconds, "transfer_seconds"),
    FIELD(Measurement, seconds, "seconds"),
    FIELD(Measurement, bytes_per_second, "bytes_per_second"),
    FIELD(Measurement, copy_bytes_per_second, "copy_bytes_per_second"),
    {},
};

static const Field summary_fields[] = {
    FIELD(ProfileSummary, gpu, "gpu"),
    FIELD(ProfileSummary, warp, "warp"),
    {},
};

static void write_request(json_t *owner, const MemoryRequest *request)
{
    if (request->lane_count == 0)
        return;
    json_t *offsets = json_array();
    for (unsigned i = 0; i < request->lane_count; i++)
        json_array_append_new(offsets, json_integer(request->offsets[i]));
    json_t *json = fields_write(json_object(), request_fields, request);
    json_object_set_new(json, "offsets", offsets);
    json_object_set_new(owner, "request", json);
}

static void read_request(const json_t *owner, MemoryRequest *request)
{
    const json_t *json = json_object_get(owner, "request");
    const json_t *offsets = json_object_get(json, "offsets");
    fields_read(json, request_fields, request);
    request->lane_count = (unsigned)MIN(json_array_size(offsets), GPU_MAX_WARP);
    for (unsigned i = 0; i < request->lane_count; i++)
        request->offsets[i] = (uint32_t)json_integer_value(json_array_get(offsets, i));
}

// Each line repeats the text of its first advice.
static json_t *lines_to_json(const ProfileSummary *summary)
{
    json_t *lines = json_array();
    for (guint i = 0; i < summary->lines->len; i++) {
        const LineSummary *line = summary->lines->pdata[i];
        const Advice *advice = advice_find_at_line(summary->advice, line->file, line->line);
        json_t *json = fields_write(json_object(), line_fields, line);
        if (advice) {
            json_object_set_new(json, "message", json_new_string(advice->message));
            json_object_set_new(json, "hint", json_new_string(advice->hint));
        }
        json_object_set_new(json, "counts",
                            fields_write(json_object(), count_fields, &line->counts));
        write_request(json, &line->request);
        json_array_append_new(lines, json);
    }
    return lines;
}

static void *line_from_json(const json_t *json)
{
    LineSummary *line = g_new0(LineSummary, 1);
    fields_read(json, line_fields, line);
    fields_read(json_object_get(json, "counts"), count_fields, &line->counts);
    read_request(json, &line->request);
    return line;
}

static json_t *advice_to_json(const void *element)
{
    const Advice *advice = element;
    json_t *json = fields_write(json_pack("{ss}", "kind", advice_kind_get_name(advice->kind)),
                                advice_fields, advice);
    write_request(json, &advice->request);
    return json;
}

static void *advice_from_json(const json_t *json)
{
    Advice *advice = g_new0(Advice, 1);
    advice->kind = advice_kind_parse(json_get_string(json, "kind"));
    fields_read(json, advice_fields, advice);
    read_request(json, &advice->request);
    if (!advice->message)
        advice->message = g_strdup("");
    return advice;
}

// A profile without "advice" has its hints in its lines and its forecast.
static void read_advice(const json_t *json, GPtrArray *list)
{
    if (json_object_get(json, "advice")) {
        list_from_json(json_object_get(json, "advice"), list, advice_from_json);
        return;
    }
    size_t index;
    const json_t *line;
    json_array_foreach (json_object_get(json, "lines"), index, line) {
        if (json_object_get(line, "hint"))
            g_ptr_array_add(list, advice_from_json(line));
    }
    const json_t *forecast = json_object_get(json, "forecast");
    if (!json_object_get(forecast, "hint"))
        return;
    Advice *advice = g_new(Advice, 1);
    *advice = (Advice){
        .message = g_strconcat("the bottleneck is ", json_get_string(forecast, "bottleneck"), NULL),
        .hint = json_dup_string(forecast, "hint")};
    g_ptr_array_add(list, advice);
}

static json_t *kernel_to_json(const void *element)
{
    const KernelSummary *kernel = element;
    json_t *json = fields_write(json_object(), kernel_fields, kernel);
    json_object_set_new(json, "counts", fields_write(json_object(), count_fields, &kernel->counts));
    return json;
}

static void *kernel_from_json(const json_t *json)
{
    KernelSummary *kernel = g_new0(KernelSummary, 1);
    fields_read(json, kernel_fields, kernel);
    fields_read(json_object_get(json, "counts"), count_fields, &kernel->counts);
    return kernel;
}

static json_t *forecast_to_json(const ProfileSummary *summary)
{
    const Forecast *forecast = &summary->forecast;
    json_t *bounds = json_object();
    for (Bottleneck i = 0; i < BOTTLENECK_COUNT; i++)
        json_object_set_new(bounds, bottleneck_get_name(i, summary->language),
                            json_new_finite(forecast->bounds[i]));
    return json_pack(
        "{so so? ss so}", "seconds", json_new_finite(forecast->seconds), "error_factor",
        summary->error_factor > 0 ? json_real(summary->error_factor) : NULL, "bottleneck",
        bottleneck_get_name(forecast->bottleneck, summary->language), "bounds", bounds);
}

static double get_real_or_nan(const json_t *json, const char *key)
{
    const json_t *value = json_object_get(json, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void read_forecast(const json_t *json, ProfileSummary *summary)
{
    summary->forecast.seconds = get_real_or_nan(json, "seconds");
    summary->error_factor = json_get_number(json, "error_factor");
    for (Bottleneck i = 0; i < BOTTLENECK_COUNT; i++) {
        const char *name = bottleneck_get_name(i, summary->language);
        summary->forecast.bounds[i] = get_real_or_nan(json_object_get(json, "bounds"), name);
        if (g_str_equal(json_get_string(json, "bottleneck"), name))
            summary->forecast.bottleneck = i;
    }
}

static json_t *totals_to_json(const ProfileTotals *totals)
{
    json_t *spread = json_array();
    for (unsigned bin = 0; bin < totals->spread_bin_count; bin++)
        json_array_append_new(spread, json_real(totals->sectors_by_spread[bin]));
    json_t *json = fields_write(json_object(), totals_fields, totals);
    json_object_set_new(json, "sectors_by_spread", spread);
    json_object_set_new(json, "constant_reads", buffer_reads_to_json(totals->buffer_reads));
    if (totals->is_of_program)
        json_object_set_new(json, "program",
                            fields_write(json_object(), program_fields, &totals->program));
    if (!totals->has_local_memory_test)
        return json;
    json_object_set_new(json, "needs_local_memory", json_boolean(totals->needs_local_memory));
    json_object_set_new(json, "has_local_exchange", json_boolean(totals->has_local_exchange));
    json_object_set_new(json, "local_dependence",
                        json_new_finite(totals->local_dependent_fraction));
    return json;
}

static ProfileTotals *totals_from_json(const json_t *json)
{
    ProfileTotals *totals = profile_totals_new();
    fields_read(json, totals_fields, totals);
    const json_t *spread = json_object_get(json, "sectors_by_spread");
    totals->spread_bin_count = (unsigned)MIN(json_array_size(spread), SPREAD_BINS);
    for (unsigned bin = 0; bin < totals->spread_bin_count; bin++)
        totals->sectors_by_spread[bin] = json_number_value(json_array_get(spread, bin));
    buffer_reads_from_json(json_object_get(json, "constant_reads"), totals->buffer_reads);
    totals->is_of_program = json_object_get(json, "program") != NULL;
    fields_read(json_object_get(json, "program"), program_fields, &totals->program);
    totals->has_local_memory_test = json_object_get(json, "needs_local_memory") != NULL;
    totals->needs_local_memory = json_get_bool(json, "needs_local_memory");
    totals->has_local_exchange = json_get_bool(json, "has_local_exchange");
    totals->local_dependent_fraction = get_real_or_nan(json, "local_dependence");
    return totals;
}

static json_t *measurement_to_json(const Measurement *measurement)
{
    json_t *kernels = json_object();
    for (guint i = 0; i < measurement->kernels->len; i++) {
        const KernelResources *kernel = measurement->kernels->pdata[i];
        json_object_set_new(kernels, kernel->name,
                            fields_write(json_object(), resource_fields, kernel));
    }
    return fields_write(
        json_pack("{so so}", "device", json_new_string(measurement->device), "kernels", kernels),
        measurement_fields, measurement);
}

Measurement *measurement_from_json(const json_t *json)
{
    Measurement *measurement = measurement_new();
    measurement->device = json_dup_string(json, "device");
    fields_read(json, measurement_fields, measurement);
    const char *name;
    const json_t *value;
    json_object_foreach (json_object_get(json, "kernels"), name, value) {
        KernelResources *kernel = g_new0(KernelResources, 1);
        kernel->name = g_strdup(name);
        fields_read(value, resource_fields, kernel);
        g_ptr_array_add(measurement->kernels, kernel);
    }
    return measurement;
}

json_t *profile_summary_to_json(const ProfileSummary *summary)
{
    if (!summary)
        return json_null();
    json_t *json = json_object();
    if (summary->is_too_slow) {
        json_object_set_new(json, "too_slow", json_true());
    } else {
        fields_write(json, summary_fields, summary);
        json_object_set_new(json, "method", json_string(method_names[summary->method]));
        json_object_set_new(json, "forecast", forecast_to_json(summary));
        json_object_set_new(json, "kernels", list_to_json(summary->kernels, kernel_to_json));
        json_object_set_new(json, "lines", lines_to_json(summary));
        json_object_set_new(json, "advice", list_to_json(summary->advice, advice_to_json));
    }
    language_write(json, summary->language);
    if (summary->totals)
        json_object_set_new(json, "tally", totals_to_json(summary->totals));
    if (summary->has_gpu_size_method)
        json_object_set_new(json, "gpu_size_check",
                            json_string(gpu_size_method_names[summary->gpu_size_method]));
    if (summary->measurement)
        json_object_set_new(json, "measured", measurement_to_json(summary->measurement));
    return json;
}

ProfileSummary *profile_summary_from_json(const json_t *json)
{
    if (!json_is_object(json))
        return NULL;
    ProfileSummary *summary = profile_summary_new();
    summary->is_too_slow = json_get_bool(json, "too_slow");
    fields_read(json, summary_fields, summary);
    summary->language = language_read(json);
    summary->method = json_get_enum(json, "method", method_names, G_N_ELEMENTS(method_names));
    read_forecast(json_object_get(json, "forecast"), summary);
    list_from_json(json_object_get(json, "kernels"), summary->kernels, kernel_from_json);
    list_from_json(json_object_get(json, "lines"), summary->lines, line_from_json);
    read_advice(json, summary->advice);
    if (json_object_get(json, "tally"))
        summary->totals = totals_from_json(json_object_get(json, "tally"));
    summary->has_gpu_size_method = json_object_get(json, "gpu_size_check") != NULL;
    summary->gpu_size_method = json_get_enum(json, "gpu_size_check", gpu_size_method_names,
                                             G_N_ELEMENTS(gpu_size_method_names));
    if (json_object_get(json, "measured"))
        summary->measurement = measurement_from_json(json_object_get(json, "measured"));
    return summary;
}
