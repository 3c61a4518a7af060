#include "serialize/reference_run.h"
#include "serialize/fields.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/json.h"

#define FORMAT 1

static const Field summary_fields[] = {
    FIELD(ValueSummary, count, "count"),
    FIELD(ValueSummary, sum, "sum"),
    FIELD(ValueSummary, magnitude, "magnitude"),
    FIELD(ValueSummary, minimum, "minimum"),
    FIELD(ValueSummary, maximum, "maximum"),
    FIELD(ValueSummary, type, "type"),
    {},
};

static const Field activity_fields[] = {
    FIELD(DeviceActivity, launch_count, "launch_count"),
    FIELD(DeviceActivity, has_unknown_work, "has_unknown_work"),
    FIELD(DeviceActivity, operation_count, "operation_count"),
    FIELD(DeviceActivity, accessed_bytes, "accessed_bytes"),
    FIELD(DeviceActivity, input_bytes, "input_bytes"),
    FIELD(DeviceActivity, has_unknown_results, "has_unknown_results"),
    FIELD(DeviceActivity, trivial_bytes, "trivial_bytes"),
    FIELD(DeviceActivity, echoed_bytes, "echoed_bytes"),
    FIELD(DeviceActivity, computed_bytes, "computed_bytes"),
    FIELD(DeviceActivity, distinct_word_count, "distinct_word_count"),
    {},
};

static json_t *activity_to_json(const DeviceActivity *activity)
{
    json_t *digests = json_array();
    for (guint i = 0; i < activity->input_digests->len; i++)
        json_array_append_new(
            digests, json_integer((json_int_t)g_array_index(activity->input_digests, uint64_t, i)));
    json_t *summaries = json_array();
    for (guint i = 0; i < activity->summaries->len; i++)
        json_array_append_new(summaries,
                              fields_write(json_object(), summary_fields,
                                           &g_array_index(activity->summaries, ValueSummary, i)));
    return fields_write(json_pack("{sI so so}", "input_checksum",
                                  (json_int_t)activity->input_checksum, "input_digests", digests,
                                  "summaries", summaries),
                        activity_fields, activity);
}

static uint64_t get_bits(const json_t *integer)
{
    return (uint64_t)json_integer_value(integer);
}

static DeviceActivity *activity_from_json(const json_t *json)
{
    DeviceActivity *activity = device_activity_new();
    fields_read(json, activity_fields, activity);
    activity->input_checksum = get_bits(json_object_get(json, "input_checksum"));
    size_t index;
    const json_t *element;
    json_array_foreach (json_object_get(json, "input_digests"), index, element) {
        const uint64_t digest = get_bits(element);
        g_array_append_val(activity->input_digests, digest);
    }
    json_array_foreach (json_object_get(json, "summaries"), index, element) {
        ValueSummary summary = {};
        fields_read(element, summary_fields, &summary);
        g_array_append_val(activity->summaries, summary);
    }
    return activity;
}

bool reference_run_save(const ReferenceRun *run, const char *prefix, GError **error)
{
    g_autoptr(json_t) sizes = json_array();
    for (guint i = 0; i < run->outputs->len; i++) {
        g_autofree char *path = g_strdup_printf("%s.%u", prefix, i);
        const size_t size = g_bytes_get_size(run->outputs->pdata[i]);
        json_array_append_new(sizes, json_integer((json_int_t)size));
        if (size > 0 && !file_save_bytes(path, run->outputs->pdata[i], error))
            return false;
    }
    g_autoptr(json_t) json =
        json_pack("{si sO sb sI so}", "format", FORMAT, "output_sizes", sizes, "depends_on_kernels",
                  run->depends_on_kernels, "value_checks", (json_int_t)run->value_checks,
                  "activity", activity_to_json(run->activity));
    g_autofree char *path = g_strconcat(prefix, ".json", NULL);
    return json_save(json, path, error);
}

bool reference_run_load(const char *prefix, guint output_count, ReferenceRun **run, GError **error)
{
    g_autofree char *json_path = g_strconcat(prefix, ".json", NULL);
    g_autoptr(json_t) json = NULL;
    *run = NULL;
    if (!json_load_stored(json_path, FORMAT, &json, error))
        return false;
    if (!json)
        return true;
    const json_t *sizes = json_object_get(json, "output_sizes");
    if (json_array_size(sizes) != output_count)
        return error_set(error, ERROR_INPUT, "%s is for other checks", json_path);
    g_autoptr(ReferenceRun) loaded =
        reference_run_new(activity_from_json(json_object_get(json, "activity")));
    loaded->depends_on_kernels = json_get_bool(json, "depends_on_kernels");
    loaded->value_checks = get_bits(json_object_get(json, "value_checks"));
    for (guint i = 0; i < output_count; i++) {
        g_autofree char *path = g_strdup_printf("%s.%u", prefix, i);
        GBytes *output = get_bits(json_array_get(sizes, i)) > 0 ? file_map(path, error)
                                                                : g_bytes_new_static("", 0);
        if (!output)
            return false;
        g_ptr_array_add(loaded->outputs, output);
    }
    *run = g_steal_pointer(&loaded);
    return true;
}
