#include "model/plan.h"
#include "model/scalar.h"
#include "model/struct_type.h"
#include "serialize/params.h"
#include "serialize/plan.h"
#include "util/json.h"

json_t *sizes_to_json(const size_t sizes[3])
{
    return json_pack("[III]", (json_int_t)sizes[0], (json_int_t)sizes[1], (json_int_t)sizes[2]);
}

void sizes_from_json(const json_t *json, size_t sizes[3])
{
    for (size_t d = 0; d < 3; d++)
        sizes[d] = (size_t)json_integer_value(json_array_get(json, d));
}

static json_t *struct_type_to_json(const StructType *type)
{
    json_t *fields = json_array();
    for (guint i = 0; i < type->fields->len; i++) {
        const StructField *field = &g_array_index(type->fields, StructField, i);
        json_array_append_new(
            fields, json_pack("{so si sI sI}", "name", json_new_string(field->name), "type",
                              (int)field->type, "offset", (json_int_t)field->offset, "size",
                              (json_int_t)field->count * (json_int_t)scalar_get_size(field->type)));
    }
    return json_pack("{so sI sI so}", "name", json_new_string(type->name), "size",
                     (json_int_t)type->size, "alignment", (json_int_t)type->alignment, "fields",
                     fields);
}

static bool struct_type_from_json(Plan *plan, const json_t *json, GError **error)
{
    StructType *type =
        struct_type_new(json_get_string(json, "name"), json_get_unsigned(json, "size"),
                        json_get_unsigned(json, "alignment"));
    g_ptr_array_add(plan->struct_types, type);
    size_t index;
    const json_t *field;
    json_array_foreach (json_object_get(json, "fields"), index, field) {
        if (!struct_type_add_field(
                type, json_get_string(field, "name"), (ClgType)json_get_unsigned(field, "type"),
                json_get_unsigned(field, "offset"), json_get_unsigned(field, "size"), error))
            return false;
    }
    return true;
}

static const char *get_struct_name(const StructType *type)
{
    return type ? type->name : NULL;
}

static const StructType *find_named_struct(const Plan *plan, const json_t *json)
{
    return plan_find_struct_type(plan, json_string_value(json_object_get(json, "struct")));
}

static json_t *buffer_to_json(const Buffer *buffer)
{
    return json_pack("{so si sI si sb sb sb ss* so*}", "name", json_new_string(buffer->name),
                     "type", (int)buffer->type, "size", (json_int_t)buffer->size, "access",
                     (int)buffer->access, "starts_undefined", buffer->starts_undefined, "is_output",
                     buffer->is_output, "has_tolerance", buffer->has_tolerance, "struct",
                     get_struct_name(buffer->struct_type), "variable_of",
                     buffer->is_variable ? json_integer(buffer->program_index) : NULL);
}

static json_t *argument_to_json(const Argument *argument)
{
    g_autofree char *value =
        argument->value ? g_base64_encode(argument->value, argument->size) : NULL;
    return json_pack("{si ss* si si sI ss* ss*}", "kind", (int)argument->kind, "name",
                     argument->name, "type", (int)argument->type, "buffer", (int)argument->buffer,
                     "size", (json_int_t)argument->size, "value", value, "struct",
                     get_struct_name(argument->struct_type));
}

static json_t *arguments_to_json(const GArray *arguments)
{
    json_t *json = json_array();
    for (guint i = 0; i < arguments->len; i++)
        json_array_append_new(json, argument_to_json(&g_array_index(arguments, Argument, i)));
    return json;
}

static json_t *launch_to_json(const Launch *launch)
{
    const Range *range = &launch->range;
    json_t *json = json_pack(
        "{so so so so si so so so}", "kernel", json_new_string(launch->kernel), "problem",
        sizes_to_json(launch->problem), "default_group", sizes_to_json(launch->default_group),
        "arguments", arguments_to_json(launch->arguments), "dimensions", (int)range->dimensions,
        "global", sizes_to_json(range->global), "local", sizes_to_json(range->local), "offset",
        sizes_to_json(range->offset));
    // Stored fingerprints cover a harness's launches, which have none of these members.
    if (launch->dynamic_local_bytes > 0)
        json_object_set_new(json, "dynamic_local_bytes",
                            json_integer((json_int_t)launch->dynamic_local_bytes));
    if (launch->program_index > 0)
        json_object_set_new(json, "program", json_integer(launch->program_index));
    if (launch->constants->len > 0)
        json_object_set_new(json, "constants", arguments_to_json(launch->constants));
    return json;
}

json_t *plan_to_json(const Plan *plan)
{
    json_t *buffers = json_array();
    for (guint i = 0; i < plan->buffers->len; i++)
        json_array_append_new(buffers, buffer_to_json(plan->buffers->pdata[i]));
    json_t *launches = json_array();
    for (guint i = 0; i < plan->launches->len; i++)
        json_array_append_new(launches, launch_to_json(plan->launches->pdata[i]));
    // Stored fingerprints cover plans that have neither "structs" nor "values".
    json_t *structs = plan->struct_types->len > 0 ? json_array() : NULL;
    for (guint i = 0; i < plan->struct_types->len; i++)
        json_array_append_new(structs, struct_type_to_json(plan->struct_types->pdata[i]));
    return json_pack("{so so so sI so* so*}", "buffers", buffers, "numbers",
                     params_to_json(plan->numbers), "launches", launches, "work",
                     (json_int_t)plan->work, "structs", structs, "values",
                     plan->values->len > 0 ? arguments_to_json(plan->values) : NULL);
}

static void arguments_from_json(const Plan *plan, const json_t *json, GArray *arguments)
{
    size_t index;
    const json_t *item;
    json_array_foreach (json, index, item) {
        Argument argument = {
            .kind = (ArgumentKind)json_get_unsigned(item, "kind"),
            .name = json_dup_string(item, "name"),
            .type = (ClgType)json_get_unsigned(item, "type"),
            .buffer = (unsigned)json_get_unsigned(item, "buffer"),
            .size = json_get_unsigned(item, "size"),
            .struct_type = find_named_struct(plan, item),
        };
        if (argument.kind == ARGUMENT_VALUE)
            argument.value = g_base64_decode(json_get_string(item, "value"), &argument.size);
        g_array_append_val(arguments, argument);
    }
}

static void launch_from_json(Plan *plan, const json_t *json)
{
    Launch *launch = plan_add_launch(plan, json_get_string(json, "kernel"));
    sizes_from_json(json_object_get(json, "problem"), launch->problem);
    sizes_from_json(json_object_get(json, "default_group"), launch->default_group);
    launch->range.dimensions = (unsigned)json_get_unsigned(json, "dimensions");
    sizes_from_json(json_object_get(json, "global"), launch->range.global);
    sizes_from_json(json_object_get(json, "local"), launch->range.local);
    sizes_from_json(json_object_get(json, "offset"), launch->range.offset);
    arguments_from_json(plan, json_object_get(json, "arguments"), launch->arguments);
    arguments_from_json(plan, json_object_get(json, "constants"), launch->constants);
    launch->program_index = (unsigned)json_get_unsigned(json, "program");
    launch->dynamic_local_bytes = json_get_unsigned(json, "dynamic_local_bytes");
}

// Only for what the trusted process wrote.
Plan *plan_from_json(const json_t *json, GError **error)
{
    g_autoptr(Plan) plan = plan_new();
    plan->work = json_get_unsigned(json, "work");
    params_add_from_json(plan->numbers, json_object_get(json, "numbers"));
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(json, "structs"), index, item) {
        if (!struct_type_from_json(plan, item, error))
            return NULL;
    }
    arguments_from_json(plan, json_object_get(json, "values"), plan->values);
    json_array_foreach (json_object_get(json, "buffers"), index, item) {
        Buffer *buffer = plan_add_buffer(plan, json_get_string(item, "name"),
                                         (ClgType)json_get_unsigned(item, "type"),
                                         json_get_unsigned(item, "size"), error);
        if (!buffer)
            return NULL;
        buffer->struct_type = find_named_struct(plan, item);
        buffer->access = (Access)json_get_unsigned(item, "access");
        buffer->starts_undefined = json_get_bool(item, "starts_undefined");
        buffer->is_variable = json_object_get(item, "variable_of") != NULL;
        buffer->program_index = (unsigned)json_get_unsigned(item, "variable_of");
        buffer->is_output = json_get_bool(item, "is_output");
        buffer->has_tolerance = json_get_bool(item, "has_tolerance");
    }
    json_array_foreach (json_object_get(json, "launches"), index, item)
        launch_from_json(plan, item);
    return g_steal_pointer(&plan);
}

Plan *plan_copy_outline(const Plan *plan, GError **error)
{
    g_autoptr(json_t) outline = plan_to_json(plan);
    return plan_from_json(outline, error);
}
