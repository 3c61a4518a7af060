// Reads the `rules` of assignment.yaml.
#pragma once

#include "util/yaml.h"

#include <glib.h>

typedef enum {
    CONDITION_LOCAL_MEMORY,
    CONDITION_CONSTANT,
    CONDITION_SECTORS,
    CONDITION_GLOBAL_SECTORS,
    CONDITION_PRIVATE_PASSES,
    CONDITION_BANK_CONFLICTS,
    CONDITION_GLOBAL_ATOMICS,
    CONDITION_LANE_USE,
    // The remaining conditions are only for program assignments.
    CONDITION_LAUNCHES,
    CONDITION_UPLOADS,
    CONDITION_UPLOAD_BYTES,
    CONDITION_DOWNLOADS,
    CONDITION_DOWNLOAD_BYTES,
    CONDITION_PAGEABLE_BYTES,
    CONDITION_MIGRATED_BYTES,
    CONDITION_OVERLAP,
    CONDITION_TOTAL_TIME,
    CONDITION_COUNT
} Condition;

typedef struct {
    char *name;
    double marks;
    unsigned conditions; // a bit for each Condition that must be satisfied
    double limits[CONDITION_COUNT];
    char *constant_buffer;
} Rule;

// Appends a new Rule to `rules` for each item of `list`. Errors go to `reader`.
void rules_read(YamlReader *reader, YamlNode list, bool is_for_program, GPtrArray *rules);
void rule_free(void *data);
bool rules_have_condition(const GPtrArray *rules, Condition condition);
