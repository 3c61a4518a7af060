#include "model/struct_type.h"
#include "model/scalar.h"
#include "util/error.h"

static void clear_field(void *field)
{
    g_free(((StructField *)field)->name);
}

static void clear_scalar(void *scalar)
{
    g_free(((StructScalar *)scalar)->name);
}

StructType *struct_type_new(const char *name, size_t size, size_t alignment)
{
    StructType *type = g_new(StructType, 1);
    *type = (StructType){g_strdup(name), size, alignment,
                         g_array_new(FALSE, FALSE, sizeof(StructField)),
                         g_array_new(FALSE, FALSE, sizeof(StructScalar))};
    g_array_set_clear_func(type->fields, clear_field);
    g_array_set_clear_func(type->scalars, clear_scalar);
    return type;
}

void struct_type_free(StructType *type)
{
    g_array_unref(type->scalars);
    g_array_unref(type->fields);
    g_free(type->name);
    g_free(type);
}

static bool check_field(const StructType *type, const char *name, ClgType scalar_type,
                        size_t offset, size_t size, GError **error)
{
    if (scalar_type >= SCALAR_TYPE_COUNT)
        return error_set(error, ERROR_COURSE,
                         "%s.%s needs a scalar type; list each field of a nested struct, such as "
                         "%s.x",
                         type->name, name, name);
    const size_t scalar_size = scalar_get_size(scalar_type);
    if (size == 0 || size % scalar_size != 0 || offset > type->size || size > type->size - offset)
        return error_set(error, ERROR_COURSE, "%s.%s has %zu bytes, but its type has %zu",
                         type->name, name, size, scalar_size);
    if (offset % scalar_size != 0 || type->size % scalar_size != 0)
        return error_set(error, ERROR_COURSE, "%s.%s is not aligned to %zu bytes in each element",
                         type->name, name, scalar_size);
    for (guint i = 0; i < type->fields->len; i++) {
        const StructField *other = &g_array_index(type->fields, StructField, i);
        if (offset < other->offset + other->count * scalar_get_size(other->type) &&
            other->offset < offset + size)
            return error_set(error, ERROR_COURSE, "%s.%s overlaps %s.%s", type->name, name,
                             type->name, other->name);
    }
    return true;
}

bool struct_type_add_field(StructType *type, const char *name, ClgType scalar_type, size_t offset,
                           size_t size, GError **error)
{
    if (!check_field(type, name, scalar_type, offset, size, error))
        return false;
    const size_t scalar_size = scalar_get_size(scalar_type);
    const StructField field = {g_strdup(name), scalar_type, offset, size / scalar_size};
    for (size_t i = 0; i < field.count; i++) {
        const StructScalar scalar = {scalar_type, offset + i * scalar_size, type->fields->len,
                                     field.count == 1 ? g_strdup(name)
                                                      : g_strdup_printf("%s[%zu]", name, i)};
        g_array_append_val(type->scalars, scalar);
    }
    g_array_append_val(type->fields, field);
    return true;
}

const StructField *struct_type_find_field(const StructType *type, const char *name)
{
    for (guint i = 0; i < type->fields->len; i++) {
        if (g_str_equal(g_array_index(type->fields, StructField, i).name, name))
            return &g_array_index(type->fields, StructField, i);
    }
    return NULL;
}

const StructScalar *struct_type_find_scalar(const StructType *type, const char *name)
{
    for (guint i = 0; i < type->scalars->len; i++) {
        if (g_str_equal(g_array_index(type->scalars, StructScalar, i).name, name))
            return &g_array_index(type->scalars, StructScalar, i);
    }
    return NULL;
}
