// The YAML mappings that apply to one run of a program, and the variables in their values.
#pragma once

#include "util/yaml.h"

#include <glib.h>

// A size of the timed case, the case, and the defaults of hidden.yaml or assignment.yaml.
#define MAX_SETTING_LAYERS 3

// A node with the reader of its file, which gets the errors. `node` is NULL if it is absent.
typedef struct {
    YamlReader *reader;
    YamlNode node;
} Setting;

// Mappings in which an earlier one overrides the later ones. The first has a reader.
typedef struct {
    Setting layers[MAX_SETTING_LAYERS];
} RunSettings;

// Returns the value of `key` in the first layer that has it.
Setting run_settings_get(const RunSettings *settings, const char *key);

// Returns each layer's mapping under `key`, so that their keys are overridden one by one. Checks
// them as yaml_check_keys() does with `keys`.
RunSettings run_settings_descend(const RunSettings *settings, const char *key,
                                 const char *const *keys);

bool run_settings_is_empty(const RunSettings *settings);

// Returns a new table of the names and values in the mappings under `key`.
GHashTable *run_settings_read_table(const RunSettings *settings, const char *key);

// Returns the element at `index` of a list. A single value counts as a list of one.
Setting setting_get_item(Setting list, size_t index);

// Returns `text`, which is from `setting`, with each $NAME and ${NAME} replaced from `variables`
// and each $$ by $. The caller frees it.
char *setting_expand_text(Setting setting, const char *text, GHashTable *variables);

// Returns the elements of a list, expanded unless `variables` is NULL. The caller frees them.
GStrv setting_read_list(Setting list, GHashTable *variables);
