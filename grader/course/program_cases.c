#include "course/program_cases.h"
#include "course/output_checks.h"
#include "course/program_layout.h"
#include "course/program_limits.h"
#include "course/program_spec.h"
#include "course/run_context.h"
#include "course/run_settings.h"
#include "model/program_manifest.h"
#include "util/string.h"
#include "util/yaml.h"

#define MAX_EXIT_STATUS 255
#define MAX_MATCH_COUNT 1000
#define RUN_KEYS                                                                                   \
    "params", "executable", "arguments", "data", "stdin", "environment", "clock", "limits",        \
        "exit_status", "stdout", "outputs", "checker"

Setting program_cases_read_defaults(YamlReader *reader, YamlNode root)
{
    YamlNode defaults = yaml_get_value(reader, root, "defaults");
    yaml_check_keys(reader, defaults, KEYS(RUN_KEYS));
    return (Setting){reader, defaults};
}

static char *read_executable(const RunContext *context, Setting setting, const char *fallback)
{
    g_autofree char *text = run_context_read_text(context, setting);
    const char *path = text ? text : fallback;
    g_autofree char *resolved = program_layout_resolve(context->layout, path);
    if (!resolved || !path[0] || strchr(path, ' '))
        yaml_reader_set_error(setting.reader, setting.node,
                              "'%s' must be the relative path of a file that the build writes",
                              path);
    return g_strconcat(strchr(path, '/') ? "" : "./", path, NULL);
}

// A single value is split as a shell would split it, before its variables are replaced.
static GStrv read_arguments(const RunContext *context, Setting setting)
{
    if (!setting.node || setting.node->type != YAML_SCALAR_NODE)
        return setting_read_list(setting, context->variables);
    const char *line = yaml_get_string(setting.reader, setting.node, "");
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, &error) &&
        !g_error_matches(error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
        yaml_reader_set_error(setting.reader, setting.node, "%s", error->message);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (GStrv word = words; word && *word; word++) {
        if (g_regex_match_simple("^(<|>|\\||&&)", *word, G_REGEX_RAW, 0))
            yaml_reader_set_error(setting.reader, setting.node,
                                  "'%s' needs a shell, and there is none; use 'stdin' and 'stdout'",
                                  *word);
        g_autofree char *expanded = setting_expand_text(setting, *word, context->variables);
        g_strv_builder_add(arguments, expanded);
    }
    return g_strv_builder_end(arguments);
}

static GStrv read_environment(const RunContext *context, const RunSettings *settings)
{
    g_autoptr(GHashTable) table = run_settings_read_table(settings, "environment");
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)g_strcmp0);
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *value =
            setting_expand_text(run_settings_get(settings, "environment"),
                                g_hash_table_lookup(table, name->data), context->variables);
        g_autofree char *entry = g_strconcat(name->data, "=", value, NULL);
        g_strv_builder_add(entries, entry);
    }
    return g_strv_builder_end(entries);
}

static int read_exit_status(Setting setting)
{
    if (g_str_equal(yaml_get_string(setting.reader, setting.node, ""), "any"))
        return ANY_EXIT_STATUS;
    const int status = yaml_get_integer(setting.reader, setting.node, 0, 0);
    if (status > MAX_EXIT_STATUS)
        yaml_reader_set_error(setting.reader, setting.node, "an exit status is at most %d",
                              MAX_EXIT_STATUS);
    return status;
}

// Whether the program is to write `file`, or, unless the case names it, is compared with it.
static bool is_withheld(const RunContext *context, const ProgramRun *run, const CourseFile *file,
                        bool is_named)
{
    for (guint i = 0; i < run->checks->len; i++) {
        const OutputCheck *check = run->checks->pdata[i];
        g_autofree char *output_path =
            check->file ? program_layout_resolve(context->layout, check->file) : NULL;
        if (g_strcmp0(output_path, file->path) == 0 ||
            (!is_named && g_strcmp0(check->expected_path, file->source_path) == 0))
            return true;
    }
    return !is_named && g_strcmp0(run->checker_path, file->source_path) == 0;
}

// `path` is a workspace path. A file that is listed under `data` is always added, so that a program
// can update it in place.
static void add_data(const RunContext *context, const ProgramManifest *manifest, const char *path,
                     bool is_listed, ProgramRun *run)
{
    const guint first_index = run->data_files->len;
    program_layout_add_files(context->layout, path, context->is_hidden, run->data_files);
    g_autofree char *executable = program_layout_resolve(context->layout, run->executable);
    for (guint i = run->data_files->len; i-- > first_index;) {
        const CourseFile *file = run->data_files->pdata[i];
        const char *relative = program_layout_get_relative(context->layout, file->path);
        const bool is_named = g_str_equal(file->path, path);
        if ((relative && program_manifest_accepts(manifest, relative)) ||
            g_strcmp0(file->path, executable) == 0 ||
            (!(is_listed && is_named) && is_withheld(context, run, file, is_named)))
            g_ptr_array_remove_index(run->data_files, i);
    }
}

// An argument can also be an option with a path, such as --input=a.bin.
static void add_argument_data(const RunContext *context, const ProgramManifest *manifest,
                              Setting setting, const char *argument, ProgramRun *run)
{
    const char *value = strchr(argument, '=') ? strchr(argument, '=') + 1 : argument;
    g_autofree char *path = program_layout_resolve(context->layout, value);
    g_autofree char *source_path = path ? program_layout_find(context->layout, path, true) : NULL;
    if (!source_path || path_is_within(context->layout->directory, path))
        return;
    g_autofree char *accessible_path = run_context_require_path(context, setting, value);
    if (accessible_path)
        add_data(context, manifest, path, false, run);
}

static void read_data(const RunContext *context, const ProgramManifest *manifest,
                      const RunSettings *settings, ProgramRun *run)
{
    const Setting list = run_settings_get(settings, "data");
    g_auto(GStrv) texts = setting_read_list(list, context->variables);
    for (GStrv text = texts; *text; text++) {
        g_autofree char *path = run_context_require_path(context, list, *text);
        if (path)
            add_data(context, manifest, path, true, run);
    }
    for (GStrv argument = run->arguments; *argument; argument++)
        add_argument_data(context, manifest, run_settings_get(settings, "arguments"), *argument,
                          run);
}

// Takes ownership of `variables`.
static ProgramRun *read_run(const CaseReader *cases, const RunSettings *settings, const char *name,
                            GHashTable *variables)
{
    g_autoptr(GHashTable) owned = variables;
    const RunContext context = {&cases->spec->layout, owned, cases->is_hidden};
    ProgramRun *run = program_run_new(name);
    run->executable = read_executable(&context, run_settings_get(settings, "executable"),
                                      cases->spec->default_executable);
    run->arguments = read_arguments(&context, run_settings_get(settings, "arguments"));
    run->environment = read_environment(&context, settings);
    run->stdin_path = run_context_read_file(&context, run_settings_get(settings, "stdin"));
    const Setting clock = run_settings_get(settings, "clock");
    run->clock = yaml_get_integer(clock.reader, clock.node, 1, 0);
    run->limits = program_limits_read(settings, "limits", &default_run_limits);
    run->exit_status = read_exit_status(run_settings_get(settings, "exit_status"));
    output_checks_read(&context, settings, run->checks);
    run->checker_path = run_context_read_file(&context, run_settings_get(settings, "checker"));
    read_data(&context, cases->manifest, settings, run);
    return run;
}

// Defines $dir, and for a file also $file and $stem. Returns the suffix of the case's name.
static char *define_match_variables(const char *match, bool is_directory, GHashTable *variables)
{
    g_autofree char *stem =
        is_directory ? g_strdup(match) : string_replace_matches(match, "\\.[^./]*\\z", "");
    g_hash_table_insert(variables, g_strdup("dir"),
                        is_directory ? g_strdup(match) : g_path_get_dirname(match));
    if (!is_directory) {
        g_hash_table_insert(variables, g_strdup("file"), g_strdup(match));
        g_hash_table_insert(variables, g_strdup("stem"), g_strdup(stem));
    }
    return g_path_get_basename(stem);
}

static void read_matching_runs(const CaseReader *cases, const RunSettings *settings,
                               const char *name, Setting pattern, GPtrArray *runs)
{
    const ProgramLayout *layout = &cases->spec->layout;
    const char *text = yaml_get_string(pattern.reader, pattern.node, "");
    bool are_directories;
    g_auto(GStrv) matches = program_layout_match(layout, text, cases->is_hidden, &are_directories);
    g_autofree char *skeleton = g_build_filename(layout->skeleton_root, layout->directory, NULL);
    if (!matches[0])
        yaml_reader_set_error(pattern.reader, pattern.node, "'%s' matches nothing in %s%s%s", text,
                              cases->is_hidden ? layout->reference_root : layout->assignment_root,
                              cases->is_hidden ? "" : " or ", cases->is_hidden ? "" : skeleton);
    if (g_strv_length(matches) > MAX_MATCH_COUNT)
        yaml_reader_set_error(pattern.reader, pattern.node, "'%s' has more than %d matches", text,
                              MAX_MATCH_COUNT);
    for (GStrv match = matches; *match && !pattern.reader->error; match++) {
        GHashTable *variables = run_settings_read_table(settings, "params");
        g_autofree char *suffix = define_match_variables(*match, are_directories, variables);
        g_autofree char *run_name = g_strconcat(name, "-", suffix, NULL);
        ProgramRun *run = read_run(cases, settings, run_name, variables);
        run->dataset_path = program_layout_resolve(layout, *match);
        g_ptr_array_add(runs, run);
    }
}

GPtrArray *program_cases_read_entry(const CaseReader *cases, YamlNode entry)
{
    YamlReader *reader = cases->reader;
    yaml_check_keys(reader, entry, KEYS("name", "marks", "for_each", RUN_KEYS));
    const RunSettings settings = {{{reader, entry}, cases->hidden_defaults, cases->defaults}};
    const char *name = yaml_get_string(reader, yaml_require_value(reader, entry, "name"), "");
    const Setting patterns = {reader, yaml_get_value(reader, entry, "for_each")};
    GPtrArray *runs = g_ptr_array_new();
    Setting pattern;
    for (size_t i = 0; (pattern = setting_get_item(patterns, i)).node; i++)
        read_matching_runs(cases, &settings, name, pattern, runs);
    if (!patterns.node)
        g_ptr_array_add(
            runs, read_run(cases, &settings, name, run_settings_read_table(&settings, "params")));
    else if (runs->len == 0)
        yaml_reader_set_error(reader, patterns.node, "'for_each' needs a pattern");
    return runs;
}

static ProgramRun *read_timed_size(const CaseReader *cases, YamlNode timed, YamlNode size,
                                   const char *name)
{
    yaml_check_keys(cases->reader, size, KEYS(RUN_KEYS));
    const RunSettings settings = {{{cases->reader, size}, {cases->reader, timed}, cases->defaults}};
    return read_run(cases, &settings, name, run_settings_read_table(&settings, "params"));
}

void program_cases_read_timed(const CaseReader *cases, YamlNode timed, const char *name,
                              ProgramRun **run, ProgramRun **gpu_run)
{
    YamlReader *reader = cases->reader;
    yaml_check_keys(reader, timed, KEYS("marks", "gpu", "cpu", RUN_KEYS));
    YamlNode cpu = yaml_get_value(reader, timed, "cpu");
    YamlNode gpu = yaml_get_value(reader, timed, "gpu");
    g_autofree char *gpu_name = g_strconcat(name, "-gpu", NULL);
    *run = read_timed_size(cases, timed, cpu, name);
    *gpu_run = cpu || gpu ? read_timed_size(cases, timed, gpu, gpu_name) : NULL;
}
