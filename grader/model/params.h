// The named values that a test case gives to a harness.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum { PARAM_INTEGER, PARAM_FLOAT, PARAM_TEXT } ParamKind;

typedef struct {
    char *name;
    char *text; // as it was written, also for a number
    ParamKind kind;
    int64_t integer; // for PARAM_INTEGER
    double number;   // for PARAM_INTEGER and PARAM_FLOAT
} Param;

typedef struct {
    GArray *items; // of Param, in the order of their definitions
} Params;

Params *params_new(void);
void params_free(Params *params);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Params, params_free)

// Adds or replaces the parameter `name`. It is an integer if `text` is a whole number that fits 64
// bits, such as 1e6 or 0xff, a float if it is another finite number, and otherwise text.
// The result is valid until the next call.
Param *params_set(Params *params, const char *name, const char *text);

// Returns NULL if there is no parameter `name`.
const Param *params_find(const Params *params, const char *name);

// Ignores the order of the parameters, and how numbers are written.
bool params_equal(const Params *left, const Params *right);

// Returns text such as "n = 1024, image = a.pgm", which the caller frees.
char *params_describe(const Params *params);

static inline const Param *params_get(const Params *params, guint index)
{
    return &g_array_index(params->items, Param, index);
}
