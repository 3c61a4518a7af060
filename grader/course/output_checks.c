#include "course/output_checks.h"
#include "course/program_layout.h"
#include "course/program_spec.h"
#include "course/run_context.h"
#include "course/run_settings.h"
#include "frontend/frontend.h"
#include "model/scalar.h"
#include "util/yaml.h"

#define TEXT_KEYS "expected", "contains", "excludes", "ignore", "tolerance"

static double read_limit(const RunSettings *tolerance, const char *key)
{
    const Setting value = run_settings_get(tolerance, key);
    return yaml_get_number(value.reader, value.node, 0, 0);
}

static void read_tolerance(const RunSettings *settings, OutputCheck *check)
{
    const RunSettings values = run_settings_descend(
        settings, "tolerance",
        KEYS("absolute", "relative", "wrong_fraction", "mean_error", "max_error"));
    check->absolute_tolerance = read_limit(&values, "absolute");
    check->relative_tolerance = read_limit(&values, "relative");
    check->tolerance = (OutputTolerance){.wrong_fraction = read_limit(&values, "wrong_fraction"),
                                         .mean_error = read_limit(&values, "mean_error"),
                                         .max_error = read_limit(&values, "max_error")};
    const Setting tolerance = run_settings_get(settings, "tolerance");
    const char *problem = output_tolerance_validate(&check->tolerance);
    if (problem)
        yaml_reader_set_error(tolerance.reader, tolerance.node, "%s", problem);
}

static void read_ignored_lines(Setting list, GPtrArray *expressions)
{
    g_auto(GStrv) patterns = setting_read_list(list, NULL);
    for (GStrv pattern = patterns; *pattern; pattern++) {
        g_autoptr(GError) error = NULL;
        GRegex *regex = g_regex_new(*pattern, G_REGEX_RAW, 0, &error);
        if (regex)
            g_ptr_array_add(expressions, regex);
        else
            yaml_reader_set_error(list.reader, list.node, "%s", error->message);
    }
}

static void read_element_type(const RunSettings *settings, OutputCheck *check)
{
    const Setting type = run_settings_get(settings, "type");
    const Setting header = run_settings_get(settings, "header_bytes");
    const char *name = yaml_get_string(type.reader, type.node, "text");
    check->is_binary = !g_str_equal(name, "text");
    check->header_bytes = (size_t)yaml_get_integer(header.reader, header.node, 0, 0);
    if (!check->is_binary) {
        if (header.node)
            yaml_reader_set_error(header.reader, header.node, "'header_bytes' needs a 'type'");
        return;
    }
    if (check->contains[0] || check->excludes[0] || check->ignored_lines->len > 0)
        yaml_reader_set_error(type.reader, type.node,
                              "'contains', 'excludes' and 'ignore' apply only to text");
    g_autoptr(GString) names = g_string_new("text");
    for (ClgType element_type = 0; element_type < SCALAR_TYPE_COUNT; element_type++) {
        const char *type_name = frontend_get(LANGUAGE_OPENCL)->get_type_name(element_type);
        check->element_type = element_type;
        if (g_str_equal(name, type_name))
            return;
        g_string_append_printf(names, ", %s", type_name);
    }
    yaml_reader_set_error(type.reader, type.node, "the type is one of %s", names->str);
}

// Without `expected`, an output is compared with the reference's unless it has required texts.
static void read_expected(const RunContext *context, const RunSettings *settings,
                          OutputCheck *check)
{
    const Setting expected = run_settings_get(settings, "expected");
    const bool has_texts = check->contains[0] || check->excludes[0];
    const char *text =
        yaml_get_string(expected.reader, expected.node, has_texts ? "none" : "reference");
    check->expected_source = g_str_equal(text, "none")        ? EXPECTED_NONE
                             : g_str_equal(text, "reference") ? EXPECTED_REFERENCE
                                                              : EXPECTED_STORED;
    if (check->expected_source == EXPECTED_STORED)
        check->expected_path = run_context_read_file(context, expected);
    const Setting tolerance = run_settings_get(settings, "tolerance");
    if (tolerance.node && has_texts && !expected.node)
        yaml_reader_set_error(tolerance.reader, tolerance.node,
                              "'tolerance' does not apply to 'contains'; add 'expected'");
}

static OutputCheck *read_check(const RunContext *context, const RunSettings *settings)
{
    OutputCheck *check = output_check_new();
    check->contains = setting_read_list(run_settings_get(settings, "contains"), context->variables);
    check->excludes = setting_read_list(run_settings_get(settings, "excludes"), context->variables);
    read_ignored_lines(run_settings_get(settings, "ignore"), check->ignored_lines);
    read_tolerance(settings, check);
    read_element_type(settings, check);
    read_expected(context, settings, check);
    return check;
}

static OutputCheck *read_file_check(const RunContext *context, Setting entry)
{
    if (entry.node->type != YAML_MAPPING_NODE)
        yaml_reader_set_error(entry.reader, entry.node, "write each output as {file: PATH}");
    yaml_check_keys(entry.reader, entry.node, KEYS("file", "type", "header_bytes", TEXT_KEYS));
    OutputCheck *check = read_check(context, &(RunSettings){{entry}});
    const Setting file = {entry.reader, yaml_require_value(entry.reader, entry.node, "file")};
    check->file = run_context_read_text(context, file);
    g_autofree char *path =
        check->file ? program_layout_resolve(context->layout, check->file) : NULL;
    if (check->file && (!path || !path[0]))
        yaml_reader_set_error(file.reader, file.node,
                              "'%s' must be a relative path inside the program's tree",
                              check->file);
    return check;
}

void output_checks_read(const RunContext *context, const RunSettings *settings, GPtrArray *checks)
{
    const RunSettings standard_output = run_settings_descend(settings, "stdout", KEYS(TEXT_KEYS));
    if (!run_settings_is_empty(&standard_output))
        g_ptr_array_add(checks, read_check(context, &standard_output));
    const Setting outputs = run_settings_get(settings, "outputs");
    Setting entry;
    for (size_t i = 0; (entry = setting_get_item(outputs, i)).node; i++)
        g_ptr_array_add(checks, read_file_check(context, entry));
}
