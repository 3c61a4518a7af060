#include "course/rules.h"
#include "util/yaml.h"

static const char *const condition_names[CONDITION_COUNT + 1] = {
    [CONDITION_LOCAL_MEMORY] = "uses_local_memory",
    [CONDITION_CONSTANT] = "reads_as_constant",
    [CONDITION_SECTORS] = "max_sectors_per_request",
    [CONDITION_GLOBAL_SECTORS] = "max_global_sectors",
    [CONDITION_PRIVATE_PASSES] = "max_private_passes",
    [CONDITION_BANK_CONFLICTS] = "max_bank_conflicts",
    [CONDITION_GLOBAL_ATOMICS] = "max_global_atomics",
    [CONDITION_LANE_USE] = "min_lane_use",
    [CONDITION_LAUNCHES] = "max_launches",
    [CONDITION_UPLOADS] = "max_transfers_to_device",
    [CONDITION_UPLOAD_BYTES] = "max_bytes_to_device",
    [CONDITION_DOWNLOADS] = "max_transfers_to_host",
    [CONDITION_DOWNLOAD_BYTES] = "max_bytes_to_host",
    [CONDITION_PAGEABLE_BYTES] = "max_pageable_bytes",
    [CONDITION_MIGRATED_BYTES] = "max_migrated_bytes",
    [CONDITION_OVERLAP] = "min_overlap",
    [CONDITION_TOTAL_TIME] = "max_total_time",
};

void rule_free(void *data)
{
    Rule *rule = data;
    g_free(rule->name);
    g_free(rule->constant_buffer);
    g_free(rule);
}

static void read_condition(YamlReader *reader, YamlNode value, Condition condition, Rule *rule)
{
    if (condition == CONDITION_CONSTANT) {
        rule->constant_buffer = g_strdup(yaml_get_string(reader, value, ""));
    } else if (condition == CONDITION_LOCAL_MEMORY) {
        if (!yaml_get_bool(reader, value))
            yaml_reader_set_error(reader, value, "this can only be true; otherwise leave it out");
    } else if (condition == CONDITION_LANE_USE || condition == CONDITION_OVERLAP) {
        rule->limits[condition] = yaml_get_number(reader, value, 0, 0);
        if (rule->limits[condition] > 1)
            yaml_reader_set_error(reader, value, "%s is a fraction from 0 to 1",
                                  condition == CONDITION_OVERLAP ? "overlap" : "lane use");
    } else if (condition == CONDITION_TOTAL_TIME) {
        rule->limits[condition] = yaml_get_number(reader, value, 0, 0);
        if (rule->limits[condition] < 1)
            yaml_reader_set_error(
                reader, value, "this is a multiple of the solution's time, and must be at least 1");
    } else {
        rule->limits[condition] =
            yaml_get_integer(reader, value, condition == CONDITION_SECTORS, 0);
    }
    rule->conditions |= 1U << condition;
}

void rules_read(YamlReader *reader, YamlNode list, bool is_for_program, GPtrArray *rules)
{
    const char *keys[CONDITION_COUNT + 3] = {"name", "marks"};
    memcpy((void *)(keys + 2), (const void *)condition_names, sizeof condition_names);
    YamlNode entry;
    for (size_t i = 0; (entry = yaml_get_item(reader, list, i)); i++) {
        yaml_check_keys(reader, entry, keys);
        Rule *rule = g_new0(Rule, 1);
        g_ptr_array_add(rules, rule);
        rule->name =
            g_strdup(yaml_get_string(reader, yaml_require_value(reader, entry, "name"), ""));
        rule->marks = yaml_get_number(reader, yaml_require_value(reader, entry, "marks"), 0, 0);
        for (Condition condition = 0; condition < CONDITION_COUNT; condition++) {
            YamlNode value = yaml_get_value(reader, entry, condition_names[condition]);
            if (value && condition >= CONDITION_LAUNCHES && !is_for_program)
                yaml_reader_set_error(reader, value, "%s is only for a program assignment",
                                      condition_names[condition]);
            else if (value)
                read_condition(reader, value, condition, rule);
        }
        if (!rule->conditions)
            yaml_reader_set_error(reader, entry, "the rule '%s' has no condition", rule->name);
    }
}

bool rules_have_condition(const GPtrArray *rules, Condition condition)
{
    for (guint i = 0; i < rules->len; i++) {
        if (((const Rule *)rules->pdata[i])->conditions & 1U << condition)
            return true;
    }
    return false;
}
