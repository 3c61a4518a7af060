#include "model/program.h"
#include "model/scalar.h"
#include "serialize/plan.h"
#include "serialize/program.h"
#include "util/json.h"

static json_t *parameter_to_json(const Parameter *parameter)
{
    const GByteArray *layout = parameter->struct_layout;
    g_autofree char *layout_text = layout ? g_base64_encode(layout->data, layout->len) : NULL;
    return json_pack("{so si sI sb si sI so si si sb ss*}", "name",
                     json_new_string(parameter->name), "element_type", (int)parameter->element_type,
                     "lane_count", (json_int_t)parameter->lane_count, "is_pointer",
                     parameter->is_pointer, "space", (int)parameter->space, "size",
                     (json_int_t)parameter->size, "type_name",
                     json_new_string(parameter->type_name), "qualifiers",
                     (int)parameter->qualifiers, "image_type", (int)parameter->image_type,
                     "is_sampler", parameter->is_sampler, "struct_layout", layout_text);
}

static json_t *kernel_to_json(const Kernel *kernel)
{
    json_t *parameters = json_array();
    for (guint i = 0; i < kernel->parameters->len; i++)
        json_array_append_new(parameters,
                              parameter_to_json(&g_array_index(kernel->parameters, Parameter, i)));
    return json_pack(
        "{so so so si so so sI sI sb so sb sI sb}", "name", json_new_string(kernel->name), "symbol",
        json_new_string(kernel->symbol), "file", json_new_string(kernel->file), "line",
        (int)kernel->line, "parameters", parameters, "group", sizes_to_json(kernel->group),
        "local_bytes", (json_int_t)kernel->local_bytes, "private_bytes",
        (json_int_t)kernel->private_bytes, "uses_images", kernel->uses_images, "attributes",
        json_new_string(kernel->attributes), "uses_dynamic_local", kernel->uses_dynamic_local,
        "max_group_size", (json_int_t)kernel->max_group_size, "synchronizes_with_host",
        kernel->synchronizes_with_host);
}

json_t *program_to_json(const Program *program)
{
    json_t *kernels = json_array();
    for (guint i = 0; i < program->kernels->len; i++)
        json_array_append_new(kernels, kernel_to_json(program->kernels->pdata[i]));
    json_t *constant_arrays = json_array();
    for (guint i = 0; i < program->constant_arrays->len; i++) {
        const ConstantArray *array = &g_array_index(program->constant_arrays, ConstantArray, i);
        json_array_append_new(constant_arrays,
                              json_pack("{so sI}", "name", json_new_string(array->name), "size",
                                        (json_int_t)array->size));
    }
    g_autofree char *source =
        g_base64_encode((const guchar *)program->device_source, strlen(program->device_source));
    return json_pack("{si so s[II] sI so sb ss}", "language", (int)program->language, "kernels",
                     kernels, "items", (json_int_t)program->items[0], (json_int_t)program->items[1],
                     "constant_bytes", (json_int_t)program->constant_bytes, "constant_arrays",
                     constant_arrays, "has_writable_variables", program->has_writable_variables,
                     "device_source", source);
}

static GByteArray *layout_from_json(const json_t *json)
{
    size_t size = 0;
    guchar *bytes = json_is_string(json) ? g_base64_decode(json_string_value(json), &size) : NULL;
    return bytes ? g_byte_array_new_take(bytes, size) : NULL;
}

static void kernel_from_json(Program *program, const json_t *json)
{
    Kernel *kernel = program_add_kernel(program, json_get_string(json, "name"));
    if (json_object_get(json, "symbol")) {
        g_free(kernel->symbol);
        kernel->symbol = g_strdup(json_get_string(json, "symbol"));
    }
    kernel->file = json_dup_string(json, "file");
    kernel->line = (unsigned)json_get_unsigned(json, "line");
    kernel->max_group_size = json_get_unsigned(json, "max_group_size");
    kernel->local_bytes = json_get_unsigned(json, "local_bytes");
    kernel->private_bytes = json_get_unsigned(json, "private_bytes");
    kernel->uses_images = json_get_bool(json, "uses_images");
    kernel->synchronizes_with_host = json_get_bool(json, "synchronizes_with_host");
    kernel->uses_dynamic_local = json_get_bool(json, "uses_dynamic_local");
    kernel->attributes = json_dup_string(json, "attributes");
    sizes_from_json(json_object_get(json, "group"), kernel->group);
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(json, "parameters"), index, item) {
        const Parameter parameter = {
            .name = g_strdup(json_get_string(item, "name")),
            .element_type = (ClgType)(json_get_unsigned(item, "element_type") % SCALAR_TYPE_COUNT),
            .lane_count = (unsigned)json_get_unsigned(item, "lane_count"),
            .is_pointer = json_get_bool(item, "is_pointer"),
            .space = (Space)(json_get_unsigned(item, "space") % SPACE_COUNT),
            .size = json_get_unsigned(item, "size"),
            .type_name = json_dup_string(item, "type_name"),
            .qualifiers = (unsigned)json_get_unsigned(item, "qualifiers"),
            .image_type = (uint32_t)json_get_unsigned(item, "image_type"),
            .is_sampler = json_get_bool(item, "is_sampler"),
            .struct_layout = layout_from_json(json_object_get(item, "struct_layout")),
        };
        g_array_append_val(kernel->parameters, parameter);
    }
}

Program *program_from_json(const json_t *json)
{
    Program *program = program_new();
    program->language = (Language)(json_get_unsigned(json, "language") % LANGUAGE_COUNT);
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(json, "kernels"), index, item)
        kernel_from_json(program, item);
    for (size_t i = 0; i < G_N_ELEMENTS(program->items); i++)
        program->items[i] = json_integer_value(json_array_get(json_object_get(json, "items"), i));
    program->constant_bytes = json_get_unsigned(json, "constant_bytes");
    json_array_foreach (json_object_get(json, "constant_arrays"), index, item) {
        const ConstantArray array = {g_strdup(json_get_string(item, "name")),
                                     json_get_unsigned(item, "size")};
        g_array_append_val(program->constant_arrays, array);
    }
    program->has_writable_variables = json_get_bool(json, "has_writable_variables");
    size_t size = 0;
    g_autofree guchar *source = g_base64_decode(json_get_string(json, "device_source"), &size);
    program->device_source = g_strndup(source ? (const char *)source : "", size);
    return program;
}
