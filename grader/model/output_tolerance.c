#include "model/output_tolerance.h"
#include "util/string.h"

#include <glib.h>
#include <math.h>

// Absorbs the rounding of a decimal limit, so that 0.29 of 100 elements allows 29.
#define LIMIT_ROUNDING_FACTOR (1 + 1e-12)

void output_errors_add(OutputErrors *errors, double actual, double expected, bool is_correct)
{
    double error = actual == expected ? 0 : fabs(actual - expected);
    if (isnan(error))
        error = is_correct ? 0 : INFINITY;
    errors->element_count++;
    errors->wrong_count += !is_correct;
    errors->error_sum += error;
    errors->max_error = MAX(errors->max_error, error);
}

bool output_tolerance_is_set(const OutputTolerance *tolerance)
{
    return tolerance->wrong_fraction > 0 || tolerance->mean_error > 0 || tolerance->max_error > 0;
}

const char *output_tolerance_validate(const OutputTolerance *tolerance)
{
    if (!(tolerance->wrong_fraction >= 0 && tolerance->wrong_fraction < 1))
        return "wrong_fraction must be at least 0 and less than 1, such as 0.01 for 1%";
    if (!(tolerance->mean_error >= 0 && isfinite(tolerance->mean_error)))
        return "mean_error must be finite and at least 0";
    if (!(tolerance->max_error >= 0 && isfinite(tolerance->max_error)))
        return "max_error must be finite and at least 0";
    return NULL;
}

static char *find_count_violation(const OutputTolerance *tolerance, const OutputErrors *errors)
{
    const size_t limit =
        (size_t)(tolerance->wrong_fraction * (double)errors->element_count * LIMIT_ROUNDING_FACTOR);
    if (errors->wrong_count <= limit)
        return NULL;
    g_autofree char *wrong_text = string_format_count(errors->wrong_count);
    g_autofree char *limit_text = string_format_count(limit);
    return g_strdup_printf("%s %s wrong, and the limit is %s (%g%%)", wrong_text,
                           errors->wrong_count == 1 ? "element is" : "elements are", limit_text,
                           100 * tolerance->wrong_fraction);
}

static char *find_error_violation(const char *statistic, double error, double limit)
{
    return limit > 0 && error > limit * LIMIT_ROUNDING_FACTOR
               ? g_strdup_printf("the %s error is %g, and the limit is %g", statistic, error, limit)
               : NULL;
}

char *output_tolerance_find_violation(const OutputTolerance *tolerance, const OutputErrors *errors,
                                      bool has_element_tolerance)
{
    const bool limits_count = has_element_tolerance || tolerance->wrong_fraction > 0 ||
                              !output_tolerance_is_set(tolerance);
    char *violation = limits_count ? find_count_violation(tolerance, errors) : NULL;
    if (!violation)
        violation = find_error_violation("largest", errors->max_error, tolerance->max_error);
    if (!violation)
        violation =
            find_error_violation("mean", errors->error_sum / (double)MAX(errors->element_count, 1),
                                 tolerance->mean_error);
    return violation;
}
