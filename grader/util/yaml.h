// Typed access to a YAML file. Every error names the file and the line.
//
// The first error is kept and later calls do nothing, so the caller checks only
// yaml_reader_close(). Nodes and strings are borrowed from the reader until then.
#pragma once

#include <glib.h>
#include <yaml.h>

typedef struct {
    char *path;
    yaml_document_t document;
    GError *error;
    unsigned line;      // of the error
    const char *reason; // the error's message without the path and line
} YamlReader;

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef const yaml_node_t *YamlNode; // NULL for an absent value

// Initializes `reader` from the file `path`, and returns the root node.
YamlNode yaml_reader_open(YamlReader *reader, const char *path);
// Like yaml_reader_open(), for `text`. `path` is used only in messages.
YamlNode yaml_reader_parse(YamlReader *reader, const char *path, const char *text);
unsigned yaml_node_get_line(YamlNode node);
// Frees the reader. Fails with its first error: ERROR_INPUT, or one from file_read_text().
bool yaml_reader_close(YamlReader *reader, GError **error);
void yaml_reader_set_error(YamlReader *reader, YamlNode node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Checks that the keys of `mapping` are unique and, unless `keys` is NULL, among `keys`.
void yaml_check_keys(YamlReader *reader, YamlNode mapping, const char *const *keys);
YamlNode yaml_get_value(YamlReader *reader, YamlNode mapping, const char *key);
YamlNode yaml_require_value(YamlReader *reader, YamlNode mapping, const char *key);
// The items of a list, or the keys of a mapping; NULL past the end.
YamlNode yaml_get_item(YamlReader *reader, YamlNode list, size_t index);
YamlNode yaml_get_key(YamlReader *reader, YamlNode mapping, size_t index);
const char *yaml_get_string(YamlReader *reader, YamlNode scalar, const char *fallback);
bool yaml_get_bool(YamlReader *reader, YamlNode scalar); // false if `scalar` is NULL
double yaml_get_number(YamlReader *reader, YamlNode scalar, double min, double fallback);
int yaml_get_integer(YamlReader *reader, YamlNode scalar, int min, int fallback);
