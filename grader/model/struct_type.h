// The layout of a struct that a harness passes to kernels.
#pragma once

#include "util/arithmetic.h"

#include <clgrade/harness.h>
#include <glib.h>

#define STRUCT_MAX_BYTES (64 * KIB)

// One number in a struct: a scalar field, or an element of an array or vector field.
typedef struct {
    ClgType type;
    size_t offset; // in bytes
    unsigned field_index;
    char *name; // "mass" or "position[1]"
} StructScalar;

typedef struct {
    char *name;
    ClgType type;
    size_t offset; // in bytes
    size_t count;  // of its scalars
} StructField;

// Bytes that belong to no field are padding, and are never compared.
typedef struct {
    char *name;
    size_t size;
    size_t alignment;
    GArray *fields;  // of StructField
    GArray *scalars; // of StructScalar, for all fields in turn
} StructType;

// Returns a struct without fields.
StructType *struct_type_new(const char *name, size_t size, size_t alignment);
void struct_type_free(StructType *type);

// Appends a field of `size` bytes. Sets ERROR_COURSE unless it is an aligned array of
// `scalar_type`, inside the struct and apart from its other fields.
bool struct_type_add_field(StructType *type, const char *name, ClgType scalar_type, size_t offset,
                           size_t size, GError **error);

// These return NULL if there is nothing called `name`.
const StructField *struct_type_find_field(const StructType *type, const char *name);
const StructScalar *struct_type_find_scalar(const StructType *type, const char *name);
