// Converts the scalar members of a struct to and from JSON with one table for both directions.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { FIELD_STRING, FIELD_REAL, FIELD_UNSIGNED, FIELD_INT64, FIELD_BOOL } FieldType;

// A NULL string or a non-finite real is written as null. A table ends with an empty Field.
typedef struct {
    const char *key;
    size_t offset;
    FieldType type;
    bool is_optional; // the key is omitted for a NULL string or a real that is 0
} Field;

// clang-format off
#define FIELD_TYPE(member) _Generic((member), char *: FIELD_STRING, double: FIELD_REAL, \
    unsigned: FIELD_UNSIGNED, int64_t: FIELD_INT64, bool: FIELD_BOOL)
#define FIELD(Struct, member, key) {key, offsetof(Struct, member), FIELD_TYPE((Struct){}.member), false}
#define OPTIONAL_FIELD(Struct, member, key) {key, offsetof(Struct, member), FIELD_TYPE((Struct){}.member), true}
// clang-format on

// Adds the `fields` of `record` to the object `json`, and returns `json`.
json_t *fields_write(json_t *json, const Field *fields, const void *record);
// Sets the `fields` of `record`, whose strings must be NULL. A missing key reads as NULL, 0 or
// false, and a null real reads as NaN.
void fields_read(const json_t *json, const Field *fields, void *record);
// Returns the index in `names` of the string at `key`, or 0 if it is not one of the `count` names.
unsigned json_get_enum(const json_t *json, const char *key, const char *const *names, size_t count);
// Returns a new JSON array with `convert` applied to each element of `list`.
json_t *list_to_json(const GPtrArray *list, json_t *(*convert)(const void *element));
// Appends to `list` the result of `convert` for each element of the array `json`.
void list_from_json(const json_t *json, GPtrArray *list, void *(*convert)(const json_t *element));
