#include "model/counts.h"
#include "model/gpu.h"
#include "serialize/access_pattern.h"
#include "serialize/counts.h"
#include "util/json.h"

// clang-format off
#define LAUNCH_NUMBERS(X) \
    X(groups) X(group_size) X(local_bytes) X(private_bytes) X(registers) X(hot_fraction) \
    X(group_update_repeats) X(update_overlap) \
    X(group_width) \
    X(mean.seconds) X(mean.memory_round_trips) X(longest.seconds) X(longest.memory_round_trips)
// clang-format on
#define MAX_NUMBER 1e18

static void write_number(json_t *json, const char *key, double value)
{
    if (value != 0)
        json_object_set_new(json, key, json_new_finite(value));
}

static double read_clamped_number(const json_t *number)
{
    const double value = json_number_value(number);
    return CLAMP(value, 0, MAX_NUMBER);
}

json_t *counts_to_json(const Counts *counts)
{
    json_t *json = json_object();
#define WRITE_COUNT(key) write_number(json, #key, counts->key);
    COUNTS(WRITE_COUNT)
    return json;
}

json_t *line_offsets_to_json(const LineProfile *line)
{
    json_t *offsets = json_array();
    for (unsigned i = 0; i < line->lanes; i++)
        json_array_append_new(offsets, json_integer(line->offsets[i]));
    return offsets;
}

static json_t *launch_to_json(const LaunchProfile *launch)
{
    json_t *lines = json_array();
    for (guint i = 0; i < launch->lines->len; i++) {
        const LineProfile *line = &g_array_index(launch->lines, LineProfile, i);
        json_array_append_new(
            lines, json_pack("{so si so si so so}", "file", json_new_string(line->file), "line",
                             (int)line->line, "counts", counts_to_json(&line->counts), "width",
                             (int)line->width, "offsets", line_offsets_to_json(line), "pattern",
                             line_pattern_to_json(&line->pattern)));
    }
    json_t *spread = json_array();
    for (size_t i = 0; i < SPREAD_BINS; i++)
        json_array_append_new(spread, json_real(launch->spread[i]));
    json_t *json =
        json_pack("{sb so so so so}", "has_local_exchange", launch->has_local_exchange, "kernel",
                  json_new_string(launch->kernel), "private_arrays",
                  json_new_string(launch->private_arrays), "spread", spread, "lines", lines);
#define WRITE_LAUNCH(key) write_number(json, #key, launch->key);
    LAUNCH_NUMBERS(WRITE_LAUNCH)
    return json;
}

json_t *profile_to_json(const Profile *profile)
{
    json_t *launches = json_array();
    for (guint i = 0; i < profile->launches->len; i++)
        json_array_append_new(launches, launch_to_json(profile_get_launch(profile, i)));
    return json_pack("{sb so so}", "finished", profile->finished, "launches", launches,
                     "constant_reads", buffer_reads_to_json(profile->buffer_reads));
}

static LineProfile line_from_json(const json_t *json)
{
    LineProfile line = {
        .file = g_intern_string(json_get_string(json, "file")),
        .line = (unsigned)json_get_unsigned(json, "line"),
        .lanes = (unsigned)MIN(json_array_size(json_object_get(json, "offsets")), GPU_MAX_WARP),
        .width = (uint8_t)json_get_unsigned(json, "width"),
        .pattern = line_pattern_from_json(json_object_get(json, "pattern")),
    };
    for (unsigned i = 0; i < line.lanes; i++)
        line.offsets[i] =
            (uint32_t)json_integer_value(json_array_get(json_object_get(json, "offsets"), i));
    const json_t *counts = json_object_get(json, "counts");
#define READ_COUNT(key) line.counts.key = read_clamped_number(json_object_get(counts, #key));
    COUNTS(READ_COUNT)
    return line;
}

static void launch_from_json(Profile *profile, const json_t *json)
{
    LaunchProfile *launch = profile_add_launch(profile, json_get_string(json, "kernel"));
    launch->private_arrays = g_intern_string(json_get_string(json, "private_arrays"));
    launch->has_local_exchange = json_get_bool(json, "has_local_exchange");
#define READ_LAUNCH(key) launch->key = read_clamped_number(json_object_get(json, #key));
    LAUNCH_NUMBERS(READ_LAUNCH)
    for (size_t i = 0; i < SPREAD_BINS; i++)
        launch->spread[i] = read_clamped_number(json_array_get(json_object_get(json, "spread"), i));
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(json, "lines"), index, item) {
        const LineProfile line = line_from_json(item);
        g_array_append_val(launch->lines, line);
    }
}

Profile *profile_from_json(const json_t *json)
{
    Profile *profile = profile_new();
    profile->finished = json_get_bool(json, "finished");
    buffer_reads_from_json(json_object_get(json, "constant_reads"), profile->buffer_reads);
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(json, "launches"), index, item)
        launch_from_json(profile, item);
    return profile;
}

json_t *buffer_reads_to_json(const GPtrArray *list)
{
    json_t *json = json_object();
    for (guint i = 0; i < list->len; i++) {
        const BufferReads *reads = list->pdata[i];
        json_object_set_new(json, reads->buffer, json_boolean(reads->is_constant_only));
    }
    return json;
}

void buffer_reads_from_json(json_t *json, GPtrArray *list)
{
    const char *buffer;
    const json_t *value;
    json_object_foreach (json, buffer, value)
        buffer_reads_add(list, buffer, json_is_true(value));
}
