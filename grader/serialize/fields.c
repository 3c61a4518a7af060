#include "serialize/fields.h"
#include "util/json.h"

#include <math.h>

// Returns NULL if the key is omitted.
static json_t *field_to_json(const Field *field, const void *member)
{
    switch (field->type) {
    case FIELD_STRING: {
        const char *text = *(char *const *)member;
        return field->is_optional && !text ? NULL : json_new_string(text);
    }
    case FIELD_REAL: {
        const double value = *(const double *)member;
        return field->is_optional && value == 0 ? NULL : json_new_finite(value);
    }
    case FIELD_UNSIGNED:
        return json_integer(*(const unsigned *)member);
    case FIELD_INT64:
        return json_integer(*(const int64_t *)member);
    case FIELD_BOOL:
        return json_boolean(*(const bool *)member);
    }
    g_assert_not_reached();
}

json_t *fields_write(json_t *json, const Field *fields, const void *record)
{
    for (const Field *field = fields; field->key; field++) {
        json_t *value = field_to_json(field, (const char *)record + field->offset);
        if (value)
            json_object_set_new(json, field->key, value);
    }
    return json;
}

void fields_read(const json_t *json, const Field *fields, void *record)
{
    for (const Field *field = fields; field->key; field++) {
        void *member = (char *)record + field->offset;
        const json_t *value = json_object_get(json, field->key);
        switch (field->type) {
        case FIELD_STRING:
            *(char **)member = g_strdup(json_string_value(value));
            break;
        case FIELD_REAL:
            *(double *)member = json_is_null(value) ? NAN : json_number_value(value);
            break;
        case FIELD_UNSIGNED:
            *(unsigned *)member = (unsigned)json_integer_value(value);
            break;
        case FIELD_INT64:
            *(int64_t *)member = json_integer_value(value);
            break;
        case FIELD_BOOL:
            *(bool *)member = json_is_true(value);
            break;
        }
    }
}

unsigned json_get_enum(const json_t *json, const char *key, const char *const *names, size_t count)
{
    for (unsigned i = 0; i < count; i++) {
        if (g_str_equal(json_get_string(json, key), names[i]))
            return i;
    }
    return 0;
}

json_t *list_to_json(const GPtrArray *list, json_t *(*convert)(const void *element))
{
    json_t *json = json_array();
    for (guint i = 0; i < list->len; i++)
        json_array_append_new(json, convert(list->pdata[i]));
    return json;
}

void list_from_json(const json_t *json, GPtrArray *list, void *(*convert)(const json_t *element))
{
    for (size_t i = 0; i < json_array_size(json); i++)
        g_ptr_array_add(list, convert(json_array_get(json, i)));
}
