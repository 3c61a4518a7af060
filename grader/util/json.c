#include "util/json.h"
#include "util/error.h"
#include "util/fs.h"

#include <math.h>

json_t *json_new_string(const char *bytes)
{
    if (!bytes)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string(valid);
}

json_t *json_new_finite(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

const char *json_get_string(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

char *json_dup_string(const json_t *object, const char *key)
{
    return g_strdup(json_string_value(json_object_get(object, key)));
}

uint64_t json_get_unsigned(const json_t *object, const char *key)
{
    const json_int_t value = json_integer_value(json_object_get(object, key));
    return value > 0 ? (uint64_t)value : 0;
}

double json_get_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool json_get_bool(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

char *json_to_string(const json_t *value)
{
    // ASCII only, so that printing it cannot send a terminal an 8-bit control code.
    g_autofree char *text =
        json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(9) | JSON_ENSURE_ASCII);
    return g_strconcat(text, "\n", NULL);
}

bool json_save(const json_t *value, const char *path, GError **error)
{
    g_autofree char *text = json_to_string(value);
    return file_save(path, text, error);
}

char *json_compute_digest(const json_t *value)
{
    const size_t digit_count = 32;
    g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(digest, digit_count);
}

bool json_load_stored(const char *path, int format, json_t **stored, GError **error)
{
    *stored = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    json_error_t parse_error;
    *stored = json_load_file(path, 0, &parse_error);
    if (!*stored)
        return error_set(error, ERROR_INPUT, "%s:%d: %s", path, parse_error.line, parse_error.text);
    return json_get_number(*stored, "format") == format ||
           error_set(error, ERROR_INPUT, "%s is not in a format that this clgrade supports", path);
}
