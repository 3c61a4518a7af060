#include "serialize/params.h"
#include "model/params.h"
#include "util/json.h"

json_t *params_to_json(const Params *params)
{
    json_t *json = params ? json_object() : NULL;
    for (guint i = 0; params && i < params->items->len; i++) {
        const Param *param = params_get(params, i);
        json_object_set_new(json, param->name,
                            param->kind == PARAM_INTEGER ? json_integer(param->integer)
                            : param->kind == PARAM_FLOAT ? json_real(param->number)
                                                         : json_new_string(param->text));
    }
    return json;
}

void params_add_from_json(Params *params, const json_t *json)
{
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)json, name, value) {
        g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                      : json_dumps(value, JSON_ENCODE_ANY);
        params_set(params, name, text)->kind = json_is_integer(value) ? PARAM_INTEGER
                                               : json_is_real(value)  ? PARAM_FLOAT
                                                                      : PARAM_TEXT;
    }
}
