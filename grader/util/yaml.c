#include "util/yaml.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

#include <math.h>

#define MAX_YAML_BYTES MIB

static size_t get_line_number(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static void set_error_at_line(YamlReader *reader, size_t line, const char *reason)
{
    error_set(&reader->error, ERROR_INPUT, "%s:%zu: %s", reader->path, line, reason);
    reader->line = (unsigned)line;
    reader->reason = strchr(reader->error->message, '\0') - strlen(reason);
}

static void set_parse_error(YamlReader *reader, const yaml_parser_t *parser, const char *text,
                            size_t size)
{
    const bool is_encoding = parser->error == YAML_READER_ERROR;
    const bool is_alias = parser->context && strstr(parser->context, "alias");
    g_autofree char *reason =
        g_strconcat(parser->problem,
                    is_encoding          ? "; save the file as UTF-8"
                    : is_alias           ? "; put a value that starts with * in quotes"
                    : strchr(text, '\t') ? "; YAML is indented with spaces, not tabs"
                                         : "",
                    NULL);
    set_error_at_line(reader,
                      is_encoding ? get_line_number(text, MIN(parser->problem_offset, size))
                                  : parser->problem_mark.line + 1,
                      reason);
}

YamlNode yaml_reader_parse(YamlReader *reader, const char *path, const char *text)
{
    const size_t size = strlen(text);
    *reader = (YamlReader){.path = g_strdup(path)};
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    yaml_document_t second_document = {};
    if (!yaml_parser_load(&parser, &reader->document) ||
        !yaml_parser_load(&parser, &second_document))
        set_parse_error(reader, &parser, text, size);
    else if (yaml_document_get_root_node(&second_document))
        yaml_reader_set_error(reader, yaml_document_get_root_node(&second_document),
                              "a second document starts here");
    yaml_document_delete(&second_document);
    yaml_parser_delete(&parser);
    return reader->error ? NULL : yaml_document_get_root_node(&reader->document);
}

YamlNode yaml_reader_open(YamlReader *reader, const char *path)
{
    *reader = (YamlReader){};
    g_autofree char *text = file_read_text(path, MAX_YAML_BYTES, &reader->error);
    if (!text)
        return NULL;
    return yaml_reader_parse(reader, path, text);
}

unsigned yaml_node_get_line(YamlNode node)
{
    return node ? (unsigned)node->start_mark.line + 1 : 1;
}

bool yaml_reader_close(YamlReader *reader, GError **error)
{
    yaml_document_delete(&reader->document);
    g_free(reader->path);
    if (!reader->error)
        return true;
    g_propagate_error(error, reader->error);
    return false;
}

void yaml_reader_set_error(YamlReader *reader, YamlNode node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!reader->error)
        set_error_at_line(reader, yaml_node_get_line(node), message);
}

static bool check_node_type(YamlReader *reader, YamlNode node, yaml_node_type_t type)
{
    if (node && node->type != type)
        yaml_reader_set_error(reader, node, "expected %s",
                              type == YAML_MAPPING_NODE    ? "'name: value' pairs"
                              : type == YAML_SEQUENCE_NODE ? "a list"
                                                           : "a single value");
    return node && !reader->error;
}

static const yaml_node_pair_t *get_pair(YamlReader *reader, YamlNode mapping, size_t index)
{
    if (!check_node_type(reader, mapping, YAML_MAPPING_NODE))
        return NULL;
    const yaml_node_pair_t *first = mapping->data.mapping.pairs.start;
    return index < (size_t)(mapping->data.mapping.pairs.top - first) ? first + index : NULL;
}

YamlNode yaml_get_key(YamlReader *reader, YamlNode mapping, size_t index)
{
    const yaml_node_pair_t *pair = get_pair(reader, mapping, index);
    return pair ? yaml_document_get_node(&reader->document, pair->key) : NULL;
}

YamlNode yaml_get_item(YamlReader *reader, YamlNode list, size_t index)
{
    if (!check_node_type(reader, list, YAML_SEQUENCE_NODE))
        return NULL;
    const yaml_node_item_t *first = list->data.sequence.items.start;
    return index < (size_t)(list->data.sequence.items.top - first)
               ? yaml_document_get_node(&reader->document, first[index])
               : NULL;
}

void yaml_check_keys(YamlReader *reader, YamlNode mapping, const char *const *keys)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, mapping, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        if (!g_hash_table_add(seen, (void *)name))
            yaml_reader_set_error(reader, key, "'%s' is given twice", name);
        if (!keys || g_strv_contains(keys, name))
            continue;
        const char *nearest = string_find_nearest(name, keys);
        g_autofree char *known = g_strjoinv(", ", (GStrv)keys);
        if (nearest)
            yaml_reader_set_error(reader, key, "'%.40s' is not a setting here; did you mean '%s'?",
                                  name, nearest);
        else
            yaml_reader_set_error(reader, key, "'%.40s' is not a setting here; these are: %s", name,
                                  known);
    }
}

YamlNode yaml_get_value(YamlReader *reader, YamlNode mapping, const char *key)
{
    YamlNode found;
    for (size_t i = 0; (found = yaml_get_key(reader, mapping, i)); i++) {
        if (g_str_equal(yaml_get_string(reader, found, ""), key))
            return yaml_document_get_node(&reader->document, get_pair(reader, mapping, i)->value);
    }
    return NULL;
}

YamlNode yaml_require_value(YamlReader *reader, YamlNode mapping, const char *key)
{
    YamlNode value = yaml_get_value(reader, mapping, key);
    if (!value)
        yaml_reader_set_error(reader, mapping, "'%s' is missing", key);
    return value;
}

const char *yaml_get_string(YamlReader *reader, YamlNode scalar, const char *fallback)
{
    return check_node_type(reader, scalar, YAML_SCALAR_NODE)
               ? (const char *)scalar->data.scalar.value
               : fallback;
}

bool yaml_get_bool(YamlReader *reader, YamlNode scalar)
{
    const char *text = yaml_get_string(reader, scalar, "false");
    const bool is_true = g_ascii_strcasecmp(text, "true") == 0;
    if (!is_true && g_ascii_strcasecmp(text, "false") != 0)
        yaml_reader_set_error(reader, scalar, "'%.40s' is not true or false", text);
    return is_true;
}

double yaml_get_number(YamlReader *reader, YamlNode scalar, double min, double fallback)
{
    const char *text = yaml_get_string(reader, scalar, NULL);
    if (!text)
        return fallback;
    char *end;
    const double number = g_ascii_strtod(text, &end);
    if (end == text || *end || !isfinite(number))
        yaml_reader_set_error(reader, scalar, "'%.40s' is not a number", text);
    else if (number < min)
        yaml_reader_set_error(reader, scalar, "%s is less than %g", text, min);
    return reader->error ? fallback : number;
}

int yaml_get_integer(YamlReader *reader, YamlNode scalar, int min, int fallback)
{
    const double number = yaml_get_number(reader, scalar, min, fallback);
    if (number != floor(number) || number > INT_MAX)
        yaml_reader_set_error(reader, scalar, "%g is not an integer up to %d", number, INT_MAX);
    return reader->error ? fallback : (int)number;
}
