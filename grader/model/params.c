#include "model/params.h"

#include <errno.h>
#include <math.h>

#define MAX_EXACT_INTEGER 0x1p53 // a double represents every smaller integer exactly

static void clear_param(void *data)
{
    Param *param = data;
    g_free(param->name);
    g_free(param->text);
}

Params *params_new(void)
{
    Params *params = g_new(Params, 1);
    params->items = g_array_new(FALSE, FALSE, sizeof(Param));
    g_array_set_clear_func(params->items, clear_param);
    return params;
}

void params_free(Params *params)
{
    g_array_unref(params->items);
    g_free(params);
}

// A leading zero does not mean octal.
static bool parse_integer(const char *text, int64_t *integer)
{
    char *end;
    errno = 0;
    *integer = g_ascii_strtoll(text, &end, strpbrk(text, "xX") ? 16 : 10);
    return errno == 0 && *end == '\0';
}

static ParamKind parse_value(Param *param)
{
    char *end;
    param->number = g_ascii_strtod(param->text, &end);
    if (end == param->text || *end != '\0' || !isfinite(param->number))
        return PARAM_TEXT;
    if (parse_integer(param->text, &param->integer))
        return PARAM_INTEGER;
    if (param->number != floor(param->number) || fabs(param->number) >= MAX_EXACT_INTEGER)
        return PARAM_FLOAT;
    param->integer = (int64_t)param->number;
    return PARAM_INTEGER;
}

Param *params_set(Params *params, const char *name, const char *text)
{
    Param param = {g_strdup(name), g_strdup(text)};
    param.kind = parse_value(&param);
    const Param *existing = params_find(params, name);
    if (existing)
        g_array_remove_index(params->items, (guint)(existing - params_get(params, 0)));
    g_array_append_val(params->items, param);
    return &g_array_index(params->items, Param, params->items->len - 1);
}

const Param *params_find(const Params *params, const char *name)
{
    for (guint i = 0; i < params->items->len; i++) {
        if (g_strcmp0(params_get(params, i)->name, name) == 0)
            return params_get(params, i);
    }
    return NULL;
}

static bool has_equal_value(const Param *left, const Param *right)
{
    if (!right || left->kind != right->kind)
        return false;
    return left->kind == PARAM_INTEGER ? left->integer == right->integer
           : left->kind == PARAM_FLOAT ? left->number == right->number
                                       : g_str_equal(left->text, right->text);
}

bool params_equal(const Params *left, const Params *right)
{
    for (guint i = 0; i < left->items->len; i++) {
        if (!has_equal_value(params_get(left, i), params_find(right, params_get(left, i)->name)))
            return false;
    }
    return left->items->len == right->items->len;
}

char *params_describe(const Params *params)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < params->items->len; i++)
        g_string_append_printf(text, "%s%s = %s", i ? ", " : "", params_get(params, i)->name,
                               params_get(params, i)->text);
    return g_string_free(text, FALSE);
}
