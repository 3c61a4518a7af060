#include "model/finding.h"
#include "serialize/finding.h"
#include "util/error.h"
#include "util/json.h"

static void set_text(json_t *json, const char *key, const char *text)
{
    if (text)
        json_object_set_new(json, key, json_new_string(text));
}

static json_t *location_to_json(const SourceLocation *location)
{
    json_t *json = json_pack("{so si si}", "file", json_new_string(location->file), "line",
                             (int)location->line, "column", (int)location->column);
    set_text(json, "source", location->source);
    set_text(json, "label", location->label);
    return json;
}

static json_t *map_to_json(const OutputMap *map)
{
    return json_pack("{so sb sI sI sI ss}", "buffer", json_new_string(map->buffer), "is_matrix",
                     map->is_matrix, "width", (json_int_t)map->width, "cell_rows",
                     (json_int_t)map->cell_rows, "cell_columns", (json_int_t)map->cell_columns,
                     "cells", map->cells);
}

static json_t *finding_to_json(const Finding *finding)
{
    json_t *json =
        json_pack("{ss ss so}", "kind", finding_kind_get_name(finding->kind), "severity",
                  finding_get_severity_name(finding), "message", json_new_string(finding->message));
    json_object_update_new(json, location_to_json(&finding->at));
    if (finding->other.file)
        json_object_set_new(json, "other", location_to_json(&finding->other));
    set_text(json, "detail", finding->detail);
    set_text(json, "hint", finding->hint);
    set_text(json, "launch", finding->launch);
    if (finding->map.cells)
        json_object_set_new(json, "map", map_to_json(&finding->map));
    if (finding->count)
        json_object_set_new(json, "count", json_integer((json_int_t)finding->count));
    set_text(json, "case", finding->case_name);
    if (finding->is_redacted) {
        json_object_del(json, "column");
        json_object_set_new(json, "redacted", json_true());
    }
    return json;
}

json_t *findings_to_json(const GPtrArray *findings)
{
    json_t *json = json_array();
    for (guint i = 0; i < findings->len; i++)
        json_array_append_new(json, finding_to_json(findings->pdata[i]));
    return json;
}

static SourceLocation location_from_json(const json_t *json)
{
    return (SourceLocation){
        .file = json_dup_string(json, "file"),
        .line = (unsigned)MIN(json_get_unsigned(json, "line"), INT_MAX),
        .column = (unsigned)MIN(json_get_unsigned(json, "column"), INT_MAX),
        .source = json_dup_string(json, "source"),
        .label = json_dup_string(json, "label"),
    };
}

bool findings_from_json(const json_t *json, GPtrArray *findings, GError **error)
{
    if (!json_is_array(json))
        return error_set(error, ERROR_INPUT, "a list of findings is missing");
    size_t index;
    const json_t *item;
    json_array_foreach (json, index, item) {
        FindingKind kind;
        if (!finding_kind_parse(json_get_string(item, "kind"), &kind))
            return error_set(error, ERROR_INPUT, "a finding is of an unknown kind");
        Finding *finding = findings_add(findings, kind, "%s", json_get_string(item, "message"));
        finding->is_note = g_str_equal(json_get_string(item, "severity"), "note");
        finding->at = location_from_json(item);
        finding->other = location_from_json(json_object_get(item, "other"));
        finding->detail = json_dup_string(item, "detail");
        finding->hint = json_dup_string(item, "hint");
        finding->launch = json_dup_string(item, "launch");
        finding->count = json_get_unsigned(item, "count");
    }
    return true;
}

bool findings_from_stored_json(const json_t *json, GPtrArray *findings)
{
    const guint first_index = findings->len;
    if (!findings_from_json(json, findings, NULL))
        return false;
    for (guint i = first_index; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        const json_t *item = json_array_get(json, i - first_index);
        const json_t *map = json_object_get(item, "map");
        finding->map = (OutputMap){
            .buffer = json_dup_string(map, "buffer"),
            .is_matrix = json_get_bool(map, "is_matrix"),
            .width = json_get_unsigned(map, "width"),
            .cell_rows = json_get_unsigned(map, "cell_rows"),
            .cell_columns = json_get_unsigned(map, "cell_columns"),
            .cells = json_dup_string(map, "cells"),
        };
        finding->case_name = json_dup_string(item, "case");
        finding->is_redacted = json_get_bool(item, "redacted");
    }
    return true;
}
