#include "launch/number.h"
#include "model/scalar.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <math.h>

#define MAX_SHIFT 63
#define TOO_LARGE "is too large"

Number number_load(ClgType type, const void *value)
{
    if (scalar_is_float(type))
        return number_from_double(scalar_load(type, value, 0));
    const uint64_t bits = scalar_load_bits(type, value, 0);
    return number_from_integer(scalar_is_signed(type) ? (__int128)(int64_t)bits : (__int128)bits);
}

bool number_store(Number number, ClgType type, void *value)
{
    if (scalar_is_float(type)) {
        scalar_store(type, value, 0, number_to_double(number));
        return true;
    }
    scalar_store_bits(type, value, 0, (uint64_t)number.integer);
    // Stored launch files may pass a negative number as a ulong.
    return !number.is_float && (number_load(type, value).integer == number.integer ||
                                (type == CLG_ULONG && number.integer >= INT64_MIN));
}

char *number_to_string(Number number)
{
    if (number.is_float)
        return g_strdup_printf("%g", number.real);
    return g_strdup_printf("%s%" PRIu64, number.integer < 0 ? "-" : "",
                           (uint64_t)ABS(number.integer));
}

bool number_parse_literal(const char **cursor, Number *number)
{
    const char *start = *cursor;
    if (!g_ascii_isdigit(start[start[0] == '.']))
        return false;
    char *float_end;
    const double real = g_ascii_strtod(start, &float_end);
    char *integer_end;
    errno = 0;
    const uint64_t integer = g_ascii_strtoull(start, &integer_end, 0);
    const bool is_float =
        strcspn(start, ".eEpP") < (size_t)(float_end - start) && float_end > integer_end;
    const char *end = is_float ? float_end : integer_end;
    const size_t suffix_length = strspn(end, is_float ? "fF" : "uUlL");
    if ((!is_float && errno != 0) || g_ascii_isalnum(end[suffix_length]))
        return false;
    *number = is_float ? number_from_double(suffix_length ? (float)real : real)
                       : number_from_integer(integer);
    *cursor = end + suffix_length;
    return true;
}

// Returns false if `symbol` is neither a comparison nor a logical operator.
static bool apply_predicate(const char *symbol, Number left, Number right, bool *is_true)
{
    const bool is_float = left.is_float || right.is_float;
    const bool is_less =
        is_float ? number_to_double(left) < number_to_double(right) : left.integer < right.integer;
    const bool is_equal = is_float ? number_to_double(left) == number_to_double(right)
                                   : left.integer == right.integer;
    const struct {
        const char *symbol;
        bool is_true;
    } predicates[] = {
        {"<", is_less},
        {"<=", is_less || is_equal},
        {">", !is_less && !is_equal},
        {">=", !is_less},
        {"==", is_equal},
        {"!=", !is_equal},
        {"&&", number_is_true(left) && number_is_true(right)},
        {"||", number_is_true(left) || number_is_true(right)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(predicates); i++) {
        *is_true = predicates[i].is_true;
        if (g_str_equal(symbol, predicates[i].symbol))
            return true;
    }
    return false;
}

static const char *apply_to_doubles(char symbol, double a, double b, Number *result)
{
    if (!strchr("+-*/", symbol))
        return "applies an integer operator to a float";
    *result = number_from_double(symbol == '+'   ? a + b
                                 : symbol == '-' ? a - b
                                 : symbol == '*' ? a * b
                                                 : a / b);
    return isfinite(result->real) ? NULL : TOO_LARGE;
}

static const char *apply_to_integers(char symbol, __int128 a, __int128 b, __int128 *result)
{
    if (strchr("<>", symbol) && (b < 0 || b > MAX_SHIFT))
        return "has a shift count out of range";
    if (symbol == '*' || symbol == '<') {
        if (__builtin_mul_overflow(a, symbol == '*' ? b : (__int128)1 << b, result))
            return TOO_LARGE;
    } else {
        *result = symbol == '+'   ? a + b
                  : symbol == '-' ? a - b
                  : symbol == '/' ? a / b
                  : symbol == '%' ? a % b
                  : symbol == '>' ? a >> b
                  : symbol == '&' ? a & b
                  : symbol == '|' ? a | b
                                  : a ^ b;
    }
    return *result >= INT64_MIN && *result <= UINT64_MAX ? NULL : TOO_LARGE;
}

const char *number_apply_operator(const char *symbol, Number left, Number right, Number *result)
{
    bool is_true;
    const bool is_predicate = apply_predicate(symbol, left, right, &is_true);
    *result = number_from_integer(is_predicate && is_true);
    if (is_predicate)
        return NULL;
    if (strchr("/%", symbol[0]) && !number_is_true(right))
        return "divides by zero";
    return left.is_float || right.is_float
               ? apply_to_doubles(symbol[0], number_to_double(left), number_to_double(right),
                                  result)
               : apply_to_integers(symbol[0], left.integer, right.integer, &result->integer);
}
