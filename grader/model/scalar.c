#include "model/scalar.h"

#include <glib.h>
#include <inttypes.h>

static const struct {
    size_t size;
    bool is_signed;
} scalars[SCALAR_TYPE_COUNT] = {
    [CLG_CHAR] = {1, true},    [CLG_UCHAR] = {1, false}, [CLG_SHORT] = {2, true},
    [CLG_USHORT] = {2, false}, [CLG_INT] = {4, true},    [CLG_UINT] = {4, false},
    [CLG_LONG] = {8, true},    [CLG_ULONG] = {8, false}, [CLG_FLOAT] = {4, true},
    [CLG_DOUBLE] = {8, true},
};

size_t scalar_get_size(ClgType type)
{
    return scalars[type].size;
}

bool scalar_is_float(ClgType type)
{
    return type == CLG_FLOAT || type == CLG_DOUBLE;
}

bool scalar_is_signed(ClgType type)
{
    return scalars[type].is_signed;
}

bool scalar_is_compatible(ClgType left, ClgType right)
{
    return scalars[left].size == scalars[right].size &&
           scalar_is_float(left) == scalar_is_float(right);
}

uint64_t scalar_load_bits(ClgType type, const void *elements, size_t index)
{
    const bool is_signed = scalars[type].is_signed;
    switch (scalars[type].size) {
    case 1:
        return is_signed ? (uint64_t)((const int8_t *)elements)[index]
                         : ((const uint8_t *)elements)[index];
    case 2:
        return is_signed ? (uint64_t)((const int16_t *)elements)[index]
                         : ((const uint16_t *)elements)[index];
    case 4:
        return is_signed ? (uint64_t)((const int32_t *)elements)[index]
                         : ((const uint32_t *)elements)[index];
    default:
        return ((const uint64_t *)elements)[index];
    }
}

double scalar_load(ClgType type, const void *elements, size_t index)
{
    if (type == CLG_FLOAT)
        return ((const float *)elements)[index];
    if (type == CLG_DOUBLE)
        return ((const double *)elements)[index];
    const uint64_t bits = scalar_load_bits(type, elements, index);
    return scalars[type].is_signed ? (double)(int64_t)bits : (double)bits;
}

void scalar_store_bits(ClgType type, void *elements, size_t index, uint64_t bits)
{
    switch (scalars[type].size) {
    case 1:
        ((uint8_t *)elements)[index] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)elements)[index] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)elements)[index] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)elements)[index] = bits;
    }
}

void scalar_store(ClgType type, void *elements, size_t index, double value)
{
    if (type == CLG_FLOAT)
        ((float *)elements)[index] = (float)value;
    else if (type == CLG_DOUBLE)
        ((double *)elements)[index] = value;
    else
        scalar_store_bits(type, elements, index,
                          value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
}

char *scalar_to_string(ClgType type, const void *elements, size_t index)
{
    if (scalar_is_float(type))
        return g_strdup_printf("%.*g", type == CLG_FLOAT ? 9 : 17,
                               scalar_load(type, elements, index));
    const uint64_t bits = scalar_load_bits(type, elements, index);
    if (scalars[type].is_signed)
        return g_strdup_printf("%" PRId64, (int64_t)bits);
    return g_strdup_printf("%" PRIu64, bits);
}
