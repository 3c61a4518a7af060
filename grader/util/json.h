// Helpers for Jansson. The caller owns each returned value and non-const string. The json_get
// functions return "", 0 or false for a key that is missing or has another type.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// Returns JSON null for NULL, and replaces invalid UTF-8.
json_t *json_new_string(const char *bytes);
// Returns JSON null for NaN and infinity.
json_t *json_new_finite(double value);
const char *json_get_string(const json_t *object, const char *key);
// Returns NULL if the key is missing or not a string.
char *json_dup_string(const json_t *object, const char *key);
uint64_t json_get_unsigned(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);
bool json_get_bool(const json_t *object, const char *key);
// Indented ASCII, with a final newline.
char *json_to_string(const json_t *value);
// A hexadecimal hash that does not depend on the order of keys.
char *json_compute_digest(const json_t *value);
// Replaces the file atomically. Fails as file_save() does.
bool json_save(const json_t *value, const char *path, GError **error);
// Sets `*stored` to the file's contents, or to NULL if there is no such file. Fails with
// ERROR_INPUT if the JSON is invalid or its "format" is not `format`; the caller frees `*stored`
// in that case too.
bool json_load_stored(const char *path, int format, json_t **stored, GError **error);
