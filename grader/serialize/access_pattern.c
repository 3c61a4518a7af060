#include "model/access_pattern.h"
#include "serialize/access_pattern.h"
#include "serialize/fields.h"
#include "util/json.h"

#define ACCESS_FIELD(name) OPTIONAL_FIELD(AccessPattern, name, #name),
static const Field access_fields[] = {
    FIELD(AccessPattern, is_indirect, "is_indirect"),
    ACCESS_TOTALS(ACCESS_FIELD) ACCESS_SIZES(ACCESS_FIELD){},
};

json_t *line_pattern_to_json(const LinePattern *pattern)
{
    json_t *accesses = json_array();
    for (unsigned i = 0; i < pattern->access_count; i++) {
        const AccessPattern *access = &pattern->accesses[i];
        json_t *json = json_pack("{so sb si}", "array", json_new_string(access->array), "is_local",
                                 access->space == SPACE_LOCAL, "role", (int)access->role);
        json_array_append_new(accesses, fields_write(json, access_fields, access));
    }
    json_t *idle = json_array();
    for (LanePattern lanes = 0; lanes < LANE_PATTERN_COUNT; lanes++)
        json_array_append_new(idle, json_new_finite(pattern->idle_fractions[lanes]));
    return json_pack("{so so}", "accesses", accesses, "idle", idle);
}

LinePattern line_pattern_from_json(const json_t *json)
{
    const json_t *accesses = json_object_get(json, "accesses");
    LinePattern pattern = {.access_count =
                               (unsigned)MIN(json_array_size(accesses), MAX_LINE_ACCESSES)};
    for (unsigned i = 0; i < pattern.access_count; i++) {
        const json_t *item = json_array_get(accesses, i);
        const uint64_t role = json_get_unsigned(item, "role");
        AccessPattern *access = &pattern.accesses[i];
        fields_read(item, access_fields, access);
        access->array = g_intern_string(json_get_string(item, "array"));
        access->space = json_get_bool(item, "is_local") ? SPACE_LOCAL : SPACE_GLOBAL;
        access->role = (AccessRole)MIN(role, ACCESS_ROLE_ATOMIC);
    }
    for (LanePattern lanes = 0; lanes < LANE_PATTERN_COUNT; lanes++)
        pattern.idle_fractions[lanes] =
            json_number_value(json_array_get(json_object_get(json, "idle"), lanes));
    return pattern;
}
