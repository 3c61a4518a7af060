#include "evaluate/replay_compare.h"
#include "model/replay.h"
#include "model/scalar.h"
#include "util/arithmetic.h"

#include <float.h>
#include <math.h>

// Relative to an element's magnitude plus the mean magnitude, which covers cancellation.
#define FLOAT_TOLERANCE 1e-3
// Of the words that the launches changed. Rounding can change a comparison or a conversion.
#define MAX_WRONG_FRACTION 0.02

static double compute_mean_magnitude(ClgType type, const uint8_t *elements, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double magnitude = fabs(scalar_load(type, elements, i));
        sum += isfinite(magnitude) ? magnitude : 0;
    }
    return sum / (double)MAX(count, 1);
}

static bool are_close(double expected, double actual, double mean_magnitude)
{
    return (isnan(expected) && isnan(actual)) ||
           fabs(actual - expected) <= FLOAT_TOLERANCE * (fabs(expected) + mean_magnitude);
}

// Returns the number of 4-byte words in the elements that are wrong as values of `type`.
static uint64_t count_wrong_words(const ReplayRange *expected, ClgType type, const uint8_t *actual)
{
    const size_t width = MAX(scalar_get_size(type), sizeof(uint32_t));
    const double mean_magnitude =
        scalar_is_float(type)
            ? compute_mean_magnitude(type, expected->bytes, expected->size / width)
            : 0;
    // Values that are all subnormal are integers in a buffer of an unknown type.
    const bool is_float =
        scalar_is_float(type) &&
        (mean_magnitude == 0 || mean_magnitude >= (type == CLG_FLOAT ? FLT_MIN : DBL_MIN));
    uint64_t count = 0;
    for (uint64_t offset = 0; offset < expected->size; offset += width) {
        const size_t size = MIN(width, expected->size - offset);
        if (memcmp(expected->bytes + offset, actual + offset, size) == 0 ||
            (is_float && size == width &&
             are_close(scalar_load(type, expected->bytes + offset, 0),
                       scalar_load(type, actual + offset, 0), mean_magnitude)))
            continue;
        count += width / sizeof(uint32_t);
    }
    return count;
}

// The result is independent of the order of the elements.
static uint64_t hash_elements(const uint8_t *bytes, uint64_t size, size_t width)
{
    uint64_t sum = 0;
    for (uint64_t offset = 0; offset < size; offset += width) {
        uint64_t element = 0;
        memcpy(&element, bytes + offset, MIN(width, size - offset));
        sum += random_next(&element);
    }
    return sum;
}

bool replay_range_matches(const ReplayRange *expected, ClgType type, const uint8_t *actual)
{
    if (memcmp(expected->bytes, actual, expected->size) == 0)
        return true;
    const uint64_t limit = (uint64_t)(MAX_WRONG_FRACTION * (double)expected->changed_word_count);
    const bool is_unknown = scalar_get_size(type) == sizeof(uint64_t) && !scalar_is_float(type);
    if (count_wrong_words(expected, is_unknown ? CLG_FLOAT : type, actual) <= limit ||
        (is_unknown && count_wrong_words(expected, CLG_DOUBLE, actual) <= limit))
        return true;
    // An atomic counter gives out the indices of a list in any order.
    const size_t width = MIN(scalar_get_size(type), sizeof(uint32_t));
    return hash_elements(expected->bytes, expected->size, width) ==
           hash_elements(actual, expected->size, width);
}
