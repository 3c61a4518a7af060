// Copies template/ into a course, under the new assignment's name.
#include "cli/commands.h"
#include "cli/languages.h"
#include "frontend/frontend.h"
#include "frontend/interface.h"
#include "model/language.h"
#include "model/program.h"
#include "model/terms.h"
#include "report/terminal.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

static const char template_handout[] = {
#include "embed/template/README.md.inc"
};
static const char template_settings[] = {
#include "embed/template/assignment.yaml.inc"
};
static const char template_harness[] = {
#include "embed/template/harness.c.inc"
};
static const char template_hidden[] = {
#include "embed/template/hidden.yaml.inc"
};

static const char program_handout[] = {
#include "embed/template/program/README.md.inc"
};
static const char program_settings[] = {
#include "embed/template/program/assignment.yaml.inc"
};
static const char opencl_host[] = {
#include "embed/template/program/main.c.inc"
};
static const char cuda_host[] = {
#include "embed/template/program/main.cu.inc"
};

// In a host template, the lines from "// TODO: ..." to "// END" are the solution of that task.
#define TASK_PATTERN "^( *// )TODO: (.*\\n)((?s:.*?)) *// END\\n"

static char *expand_template(const char *text, const char *name)
{
    // A name such as "dot" or "2d-blur" is not a valid kernel name, so it gets a prefix.
    const bool is_safe = g_ascii_isalpha(name[0]) && strchr(name, '-');
    g_autofree char *kernel =
        g_strdelimit(g_strconcat(is_safe ? "" : "run_", name, NULL), "-", '_');
    g_autofree char *with_kernel = string_replace_matches(text, "KERNEL", kernel);
    return string_replace_matches(with_kernel, "ASSIGNMENT", name);
}

static bool validate_name(const char *root, const char *name, GError **error)
{
    if (!g_regex_match_simple("^[A-Za-z0-9][\\w-]{0,63}\\z", name, G_REGEX_RAW, 0))
        return error_set(error, ERROR_USAGE,
                         "an assignment's name has up to 64 letters, digits, - and _");
    static const char *const parts[] = {"assignments", "skeletons", "reference"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *directory = g_build_filename(root, parts[i], name, NULL);
        if (g_file_test(directory, G_FILE_TEST_EXISTS))
            return error_set(error, ERROR_USAGE, "%s exists already", directory);
    }
    return true;
}

static char *make_handout(const LanguageList *languages)
{
    g_autoptr(GString) files = g_string_new(NULL);
    g_autoptr(GString) prototypes = g_string_new(NULL);
    for (size_t i = 0; i < languages->count; i++) {
        const Frontend *frontend = frontend_get(languages->items[i]);
        const char *skeleton = frontend->templates.skeleton;
        g_string_append_printf(files, "%s`ASSIGNMENT%s`", i ? " or " : "", frontend->suffix);
        g_string_append_printf(prototypes, "%.*s\n", (int)strcspn(skeleton, "\n"), skeleton);
    }
    GString *handout = g_string_new(terms_expand(languages->items[0], template_handout));
    g_string_replace(handout, "FILES", files->str, 1);
    g_string_replace(handout, "PROTOTYPES", prototypes->str, 1);
    return g_string_free(handout, FALSE);
}

static char *make_settings(const LanguageList *languages)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < languages->count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               language_get_name(languages->items[i]));
    const bool is_default = languages->count == 1 && languages->items[0] == LANGUAGE_DEFAULT;
    g_autofree char *line =
        is_default ? g_strdup("") : g_strdup_printf("languages: [%s]\n", names->str);
    return string_replace_matches(template_settings, "LANGUAGES\n", line);
}

typedef struct {
    const char *part;
    const char *stem;
    const char *suffix;
    const char *text;
} TemplateFile;

static bool write_templates(const char *root, const char *name, const TemplateFile *files,
                            size_t file_count, GError **error)
{
    for (size_t i = 0; i < file_count; i++) {
        g_autofree char *file = g_strconcat(files[i].stem, files[i].suffix, NULL);
        g_autofree char *path = g_build_filename(root, files[i].part, name, file, NULL);
        g_autofree char *text = expand_template(files[i].text, name);
        if (!file_save(path, text, error))
            return false;
        terminal_print(stdout, STYLE_PLAIN, "%s\n", path);
    }
    return true;
}

static bool write_kernels(const char *root, const char *name, Language language, GError **error)
{
    const Frontend *frontend = frontend_get(language);
    const TemplateFile files[] = {
        {"skeletons", name, frontend->suffix, frontend->templates.skeleton},
        {"reference", "solution", frontend->suffix, frontend->templates.solution},
        {"reference", "baseline", frontend->suffix, frontend->templates.baseline},
        {"reference", "faults/no-guard", frontend->suffix, frontend->templates.missing_guard},
    };
    return write_templates(root, name, files, G_N_ELEMENTS(files), error);
}

static bool write_assignment(const char *root, const char *name, const LanguageList *languages,
                             GError **error)
{
    g_autofree char *handout = make_handout(languages);
    g_autofree char *settings = make_settings(languages);
    const TemplateFile files[] = {
        {"assignments", "README", ".md", handout},
        {"assignments", "assignment", ".yaml", settings},
        {"assignments", "harness", ".c", template_harness},
        {"reference", "hidden", ".yaml", template_hidden},
    };
    bool is_written = write_templates(root, name, files, G_N_ELEMENTS(files), error);
    for (size_t i = 0; is_written && i < languages->count; i++)
        is_written = write_kernels(root, name, languages->items[i], error);
    return is_written;
}

static bool write_program(const char *root, const char *name, Language language, GError **error)
{
    const Frontend *frontend = frontend_get(language);
    const char *host = language == LANGUAGE_CUDA ? cuda_host : opencl_host;
    const char *host_suffix = language == LANGUAGE_CUDA ? ".cu" : ".c";
    g_autofree char *host_skeleton = string_replace_matches(host, TASK_PATTERN, "\\1TODO: \\2");
    g_autofree char *host_solution = string_replace_matches(host, TASK_PATTERN, "\\1\\2\\3");
    g_autofree char *file_list = g_strdup_printf("main%s, kernel%s", host_suffix, frontend->suffix);
    g_autofree char *quoted_list =
        g_strdup_printf("`main%s` and `kernel%s`", host_suffix, frontend->suffix);
    g_autofree char *settings = string_replace_matches(program_settings, "FILES", file_list);
    g_autofree char *handout = string_replace_matches(program_handout, "FILES", quoted_list);
    const TemplateFile files[] = {
        {"assignments", "README", ".md", handout},
        {"assignments", "assignment", ".yaml", settings},
        {"skeletons", "main", host_suffix, host_skeleton},
        {"skeletons", "kernel", frontend->suffix, frontend->templates.skeleton},
        {"reference", "hidden", ".yaml", template_hidden},
        {"reference", "solution/main", host_suffix, host_solution},
        {"reference", "solution/kernel", frontend->suffix, frontend->templates.solution},
        {"reference", "baseline/kernel", frontend->suffix, frontend->templates.baseline},
        {"reference", "faults/no-guard/kernel", frontend->suffix,
         frontend->templates.missing_guard},
    };
    return write_templates(root, name, files, G_N_ELEMENTS(files), error);
}

static bool parse_languages(const CommandOptions *options, LanguageList *languages, GError **error)
{
    *languages = (LanguageList){{LANGUAGE_DEFAULT}, 1};
    if (options->program && options->language)
        return error_set(error, ERROR_USAGE, "--program names the language, so omit --language");
    if (options->program)
        return language_parse(options->program, &languages->items[0], error);
    return !options->language || language_list_parse(options->language, languages, error);
}

ExitStatus command_new(const CommandOptions *options, GError **error)
{
    const char *root = options->course ? options->course : ".";
    const char *name = options->operands[0];
    g_autofree char *gitignore = g_build_filename(root, "reference", ".gitignore", NULL);
    LanguageList languages;
    if (!parse_languages(options, &languages, error) || !validate_name(root, name, error) ||
        (!directory_contains(root, "reference") && !file_save(gitignore, "/seed\n", error)) ||
        !(options->program ? write_program(root, name, languages.items[0], error)
                           : write_assignment(root, name, &languages, error)))
        return EXIT_INTERNAL_ERROR;
    terminal_print(stdout, STYLE_PLAIN, "Edit these, then run 'clgrade validate %s' in %s.\n", name,
                   options->course ? root : "this directory");
    return EXIT_CLEAN;
}
