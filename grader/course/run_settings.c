#include "course/run_settings.h"
#include "util/string.h"
#include "util/yaml.h"

Setting run_settings_get(const RunSettings *settings, const char *key)
{
    for (size_t i = 0; i < MAX_SETTING_LAYERS; i++) {
        const Setting layer = settings->layers[i];
        YamlNode value = layer.node ? yaml_get_value(layer.reader, layer.node, key) : NULL;
        if (value)
            return (Setting){layer.reader, value};
    }
    return (Setting){settings->layers[0].reader};
}

RunSettings run_settings_descend(const RunSettings *settings, const char *key,
                                 const char *const *keys)
{
    RunSettings inner = *settings;
    for (size_t i = 0; i < MAX_SETTING_LAYERS; i++) {
        Setting *layer = &inner.layers[i];
        if (!layer->node)
            continue;
        layer->node = yaml_get_value(layer->reader, layer->node, key);
        g_autofree char *names = keys ? g_strjoinv(", ", (GStrv)keys) : NULL;
        if (names && layer->node && layer->node->type != YAML_MAPPING_NODE)
            yaml_reader_set_error(layer->reader, layer->node,
                                  "'%s' takes 'name: value' pairs, with these names: %s", key,
                                  names);
        yaml_check_keys(layer->reader, layer->node, keys);
    }
    return inner;
}

bool run_settings_is_empty(const RunSettings *settings)
{
    for (size_t i = 0; i < MAX_SETTING_LAYERS; i++) {
        if (settings->layers[i].node)
            return false;
    }
    return true;
}

GHashTable *run_settings_read_table(const RunSettings *settings, const char *key)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const RunSettings inner = run_settings_descend(settings, key, NULL);
    for (size_t i = MAX_SETTING_LAYERS; i-- > 0;) {
        const Setting layer = inner.layers[i];
        YamlNode name_node;
        for (size_t j = 0; layer.node && (name_node = yaml_get_key(layer.reader, layer.node, j));
             j++) {
            const char *name = yaml_get_string(layer.reader, name_node, "");
            if (!g_regex_match_simple("^[A-Za-z_]\\w*\\z", name, G_REGEX_RAW, 0))
                yaml_reader_set_error(layer.reader, name_node, "'%.40s' is not a variable's name",
                                      name);
            YamlNode value = yaml_get_value(layer.reader, layer.node, name);
            g_hash_table_insert(table, g_strdup(name),
                                g_strdup(yaml_get_string(layer.reader, value, "")));
        }
    }
    return table;
}

Setting setting_get_item(Setting list, size_t index)
{
    if (list.node && list.node->type != YAML_SEQUENCE_NODE)
        return (Setting){list.reader, index == 0 ? list.node : NULL};
    return (Setting){list.reader, yaml_get_item(list.reader, list.node, index)};
}

typedef struct {
    Setting setting;
    GHashTable *variables;
} Expansion;

static void report_unknown_variable(const Expansion *expansion, const char *name)
{
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(expansion->variables, NULL);
    const char *nearest = string_find_nearest(name, names);
    const Setting setting = expansion->setting;
    if (nearest)
        yaml_reader_set_error(setting.reader, setting.node, "$%s is not defined; did you mean $%s?",
                              name, nearest);
    else
        yaml_reader_set_error(setting.reader, setting.node,
                              "$%s is not defined in every case that uses this line; give it "
                              "under 'params', or write $$ for a dollar sign",
                              name);
}

static gboolean append_variable(const GMatchInfo *match, GString *result, void *data)
{
    const Expansion *expansion = data;
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value =
        g_str_equal(name, "$") ? name : g_hash_table_lookup(expansion->variables, name);
    if (value)
        g_string_append(result, value);
    else
        report_unknown_variable(expansion, name);
    return FALSE;
}

char *setting_expand_text(Setting setting, const char *text, GHashTable *variables)
{
    if (!strchr(text, '$'))
        return g_strdup(text);
    g_autoptr(GRegex) regex =
        g_regex_new("\\$(?|(\\$)|([A-Za-z_]\\w*)|\\{(\\w+)\\})", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, append_variable,
                                &(Expansion){setting, variables}, NULL);
}

GStrv setting_read_list(Setting list, GHashTable *variables)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    Setting item;
    for (size_t i = 0; (item = setting_get_item(list, i)).node; i++) {
        const char *text = yaml_get_string(item.reader, item.node, "");
        g_autofree char *expanded = variables ? setting_expand_text(item, text, variables) : NULL;
        g_strv_builder_add(texts, expanded ? expanded : text);
    }
    return g_strv_builder_end(texts);
}
