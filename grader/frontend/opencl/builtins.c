// Most built-ins expand to standard OpenCL C, which every device compiles and the sanitizer already
// checks. The others are those that constant expressions need or that OpenCL C cannot express.
#include "frontend/opencl/builtins.h"
#include "util/string.h"

#define PREFIX "__builtin_"

// clang-format off
static const char *const passed_through[] = {
    "astype", "convertvector", "shufflevector", "offsetof", "types_compatible_p", "choose_expr",
    "expect", "inf", "inff", "huge_val", "huge_valf", "nan", "nanf", "abs", "labs",
    "popcount", "popcountl", "clz", "clzl", "ctz", "ctzl", "ffs", "ffsl", "parity", "parityl",
    "clrsb", "clrsbl", "bswap16", "bswap32", "bswap64",
    "bitreverse8", "bitreverse16", "bitreverse32", "bitreverse64",
    "add_overflow", "sub_overflow", "mul_overflow", "sadd_overflow", "ssub_overflow",
    "smul_overflow", "uadd_overflow", "usub_overflow", "umul_overflow", "saddl_overflow",
    "ssubl_overflow", "smull_overflow", "uaddl_overflow", "usubl_overflow", "umull_overflow",
    "memcpy", "memmove", "memset", NULL};

// Code that calls NAMEll expects 64 bits, but clang's `long long` has 128 in OpenCL C.
static const char *const long_long_functions[] = {
    "popcount", "clz", "ctz", "ffs", "parity", "clrsb", NULL};

// C library functions that OpenCL C has under the same name: NAME for double, NAMEf for float.
static const char *const unary_functions[] = {
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "erfc",
    "exp", "exp2", "exp10", "expm1", "fabs", "floor", "ilogb", "lgamma", "log", "log10", "log1p",
    "log2", "logb", "rint", "round", "sin", "sinh", "sqrt", "tan", "tanh", "tgamma", "trunc", NULL};
static const char *const binary_functions[] = {
    "atan2", "copysign", "fdim", "fmax", "fmin", "fmod", "hypot", "nextafter", "pow", "remainder",
    NULL};

// Type-generic in C and in OpenCL C.
static const char *const classifiers[] = {
    "isnan", "isinf", "isfinite", "isnormal", "signbit", "isgreater", "isgreaterequal", "isless",
    "islessequal", "islessgreater", "isunordered", NULL};

// A definition for double, with '@' for the suffix and '$' for the type of the float variant.
static const char *const typed_definitions[] = {
    "fma@(x, y, z) fma(($)(x), ($)(y), ($)(z))",
    "ldexp@(x, n) ldexp(($)(x), (int)(n))",
    "scalbn@(x, n) ldexp(($)(x), (int)(n))",
    "powi@(x, n) pown(($)(x), (int)(n))",
    "frexp@(x, exponent) frexp(($)(x), exponent)",
    "modf@(x, whole) modf(($)(x), whole)",
    "nearbyint@(x) rint(($)(x))",
    "lrint@(x) ((long)rint(($)(x)))",
    "lround@(x) ((long)round(($)(x)))",
    NULL};

// Optimization hints are dropped: on a false one a device could run other code than the sanitizer
// checked. For the same reason constant_p does not depend on the optimizer.
static const char *const definitions[] = {
    "assume(condition) ((void)sizeof(!(condition)))",
    "unreachable() ((void)0)",
    "assume_aligned(pointer, ...) (pointer)",
    "prefetch(pointer, ...) ((void)(pointer))",
    "unpredictable(value) (value)",
    "expect_with_probability(value, expected, probability) __builtin_expect(value, expected)",
    "constant_p(value) 0",
    "nontemporal_load(pointer) (*(pointer))",
    "nontemporal_store(value, pointer) ((void)(*(pointer) = (value)))",
    "bit_cast(type, value) (((union { __typeof__((value)) from; type to; }){value}).to)",
    "elementwise_min(x, y) min(x, y)",
    "elementwise_max(x, y) max(x, y)",
    "llabs(x) __builtin_labs(x)",
    "signbitf(x) signbit((float)(x))",
    NULL};

static const char *const rotation_types[][2] = {
    {"8", "uchar"}, {"16", "ushort"}, {"32", "uint"}, {"64", "ulong"}};

// __clgrade_hasNAME expands to ",1" for an accepted built-in, which makes 1 the second argument.
static const char has_builtin_definition[] =
    "#undef __has_builtin\n"
    "#define __has_builtin(name) __clgrade_expand_second(__clgrade_has##name, 0,)\n"
    "#define __clgrade_expand_second(...) __clgrade_second(__VA_ARGS__)\n"
    "#define __clgrade_second(first, second, ...) second\n";
// clang-format on

bool builtins_is_passed_through(const char *name)
{
    return g_str_has_prefix(name, PREFIX) && g_strv_contains(passed_through, name + strlen(PREFIX));
}

// Appends one macro for each of `items`, which replaces each '#' in `pattern`.
static void append_macros(GString *header, const char *pattern, const char *const *items)
{
    for (; *items; items++) {
        g_autoptr(GString) macro = g_string_new(pattern);
        g_string_replace(macro, "#", *items, 0);
        g_string_append_printf(header, "#define " PREFIX "%s\n", macro->str);
    }
}

static void append_maths_macros(GString *header, const char *type, const char *suffix)
{
    g_autoptr(GString) macros = g_string_new(NULL);
    append_macros(macros, "#@(x) #(($)(x))", unary_functions);
    append_macros(macros, "#@(x, y) #(($)(x), ($)(y))", binary_functions);
    append_macros(macros, "#", typed_definitions);
    g_string_replace(macros, "$", type, 0);
    g_string_replace(macros, "@", suffix, 0);
    g_string_append(header, macros->str);
}

char *builtins_generate_header(void)
{
    g_autoptr(GString) header = g_string_new(has_builtin_definition);
    append_macros(header, "#(...) " PREFIX "#(__VA_ARGS__)", passed_through);
    append_macros(header, "#ll(x) " PREFIX "#l(x)", long_long_functions);
    append_macros(header, "#(...) #(__VA_ARGS__)", classifiers);
    append_macros(header, "#", definitions);
    append_maths_macros(header, "double", "");
    append_maths_macros(header, "float", "f");
    for (size_t i = 0; i < G_N_ELEMENTS(rotation_types); i++) {
        const char *width = rotation_types[i][0];
        const char *type = rotation_types[i][1];
        g_string_append_printf(header,
                               "#define " PREFIX "rotateleft%s(x, n) rotate((%s)(x), (%s)(n))\n"
                               "#define " PREFIX "rotateright%s(x, n) " PREFIX
                               "rotateleft%s(x, -(n))\n",
                               width, type, type, width, width);
    }
    return string_replace_matches(header->str, "^#define (" PREFIX "\\w+)",
                                  "#define __clgrade_has\\1 ,1\n\\0");
}
