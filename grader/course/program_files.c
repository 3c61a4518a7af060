#include "course/program_files.h"
#include "course/assignment.h"
#include "course/program_layout.h"
#include "course/program_spec.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "util/error.h"
#include "util/file_tree.h"
#include "util/fs.h"

#define UNIT_PATTERN "\\.(c|cc|cpp|cxx|cu)\\z"
#define HEADER_PATTERN "\\.(h|hpp|cuh)\\z"
#define CXX_PATTERN "\\.(cc|cpp|cxx)\\z"

// Derived clocks are from 2020 to 2029, so that they fit in an int.
#define FIRST_CLOCK 1577836800
#define CLOCK_RANGE 300000000

bool program_has_variant(const Assignment *assignment, const char *variant)
{
    g_autofree char *directory = assignment_get_path(assignment, "reference", variant);
    return g_file_test(directory, G_FILE_TEST_IS_DIR);
}

// A copy of the whole starter tree is accepted too; only its submitted files are read.
static bool overlay_variant(const Assignment *assignment, const char *variant, Sources *sources,
                            GError **error)
{
    const ProgramManifest *manifest = assignment->manifest.program;
    g_autofree char *directory = assignment_get_path(assignment, "reference", variant);
    g_auto(GStrv) paths = file_tree_list(directory);
    bool has_file = false;
    for (GStrv path = paths; *path; path++) {
        if (!program_manifest_accepts(manifest, *path))
            continue;
        g_autofree char *full_path = g_build_filename(directory, *path, NULL);
        g_autofree char *text = file_read_text(full_path, MAX_PROGRAM_BYTES, error);
        if (!text)
            return false;
        sources_add(sources, *path, text, strlen(text));
        has_file = true;
    }
    return has_file ||
           error_set(error, ERROR_COURSE, "%s has no file that students submit, such as %s",
                     directory, assignment->manifest.file);
}

Sources *program_load_skeleton(const Assignment *assignment)
{
    return sources_copy(assignment->manifest.program->skeleton);
}

Sources *program_load_variant(const Assignment *assignment, const char *variant, GError **error)
{
    g_autoptr(Sources) sources = program_load_skeleton(assignment);
    if (!overlay_variant(assignment, "solution", sources, error) ||
        (!g_str_equal(variant, "solution") &&
         !overlay_variant(assignment, variant, sources, error)))
        return NULL;
    if (g_hash_table_contains(sources->files, sources->main))
        return g_steal_pointer(&sources);
    error_set(error, ERROR_COURSE, "neither the skeleton nor the solution of %s has %s",
              assignment->name, sources->main);
    return NULL;
}

GStrv program_list_variants(const Assignment *assignment, const char *group)
{
    g_autofree char *directory = assignment_get_path(assignment, "reference", group);
    g_auto(GStrv) names = directory_list(directory, NULL);
    g_autoptr(GStrvBuilder) variants = g_strv_builder_new();
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *variant = g_build_filename(group, *name, NULL);
        if (program_has_variant(assignment, variant))
            g_strv_builder_add(variants, variant);
    }
    return g_strv_builder_end(variants);
}

static bool has_suffix(const char *path, const char *pattern)
{
    return g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

// A unit that another file includes, such as kernels.cu, must not be compiled a second time.
static bool is_included(const Sources *sources, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf("^[ \\t]*#[ \\t]*include[ \\t]*\"([^\"\\n]*/)?%s\"", escaped);
    g_autoptr(GList) texts = g_hash_table_get_values(sources->files);
    for (const GList *text = texts; text; text = text->next) {
        if (g_regex_match_simple(pattern, text->data, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
            return true;
    }
    return false;
}

// The source files that the default command compiles.
typedef struct {
    GPtrArray *paths;
    GPtrArray *include_directories;
    bool has_main;
} UnitList;

// A skeleton can have other programs beside the submitted one, so only the first main() is linked.
static void add_unit(UnitList *units, const Sources *sources, const char *path, const char *text)
{
    const bool has_main = text_defines_main(text);
    if (is_included(sources, path) || (has_main && units->has_main))
        return;
    units->has_main |= has_main;
    g_ptr_array_add(units->paths, g_strdup(path));
}

static void list_units(const ProgramSpec *spec, const Sources *sources, UnitList *units)
{
    g_autoptr(GList) paths = sources_list_paths(sources);
    for (const GList *path = paths; path; path = path->next) {
        if (has_suffix(path->data, UNIT_PATTERN))
            add_unit(units, sources, path->data, g_hash_table_lookup(sources->files, path->data));
    }
    for (guint i = 0; i < spec->staff_files->len; i++) {
        const CourseFile *file = spec->staff_files->pdata[i];
        g_autofree char *path = program_layout_make_relative(&spec->layout, file->path);
        g_autofree char *directory = g_path_get_dirname(path);
        g_autofree char *text = has_suffix(path, UNIT_PATTERN)
                                    ? file_read_text(file->source_path, MAX_PROGRAM_BYTES, NULL)
                                    : NULL;
        if (text)
            add_unit(units, sources, path, text);
        else if (has_suffix(path, HEADER_PATTERN) &&
                 !g_ptr_array_find_with_equal_func(units->include_directories, directory,
                                                   g_str_equal, NULL))
            g_ptr_array_add(units->include_directories, g_steal_pointer(&directory));
    }
}

static void append_path(GString *command, const char *option, const char *path)
{
    g_autofree char *quoted = g_shell_quote(path);
    const bool is_plain = g_regex_match_simple("^[\\w.][\\w./+-]*\\z", path, G_REGEX_RAW, 0);
    g_string_append_printf(command, " %s%s%s", option, is_plain ? "" : "./",
                           is_plain ? path : quoted);
}

char *program_make_build_command(const ProgramSpec *spec, const Sources *sources)
{
    if (spec->build_command)
        return g_strdup(spec->build_command);
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) include_directories = g_ptr_array_new_with_free_func(g_free);
    list_units(spec, sources, &(UnitList){units, include_directories});
    bool has_cxx = false;
    for (guint i = 0; i < units->len; i++)
        has_cxx |= has_suffix(units->pdata[i], CXX_PATTERN);
    const bool is_cuda = spec->language == LANGUAGE_CUDA;
    GString *command = g_string_new(is_cuda ? "nvcc -O2" : has_cxx ? "c++ -O2" : "cc -O2");
    for (guint i = 0; i < include_directories->len; i++)
        append_path(command, "-I", include_directories->pdata[i]);
    append_path(command, "-o ", spec->default_executable);
    for (guint i = 0; i < units->len; i++) {
        const bool needs_language = !is_cuda && has_cxx && g_str_has_suffix(units->pdata[i], ".c");
        append_path(command, needs_language ? "-x c " : "", units->pdata[i]);
        g_string_append(command, needs_language ? " -x none" : "");
    }
    return g_string_free(g_string_append(command, is_cuda ? "" : " -lOpenCL -lm"), FALSE);
}

int64_t program_get_clock(const Assignment *assignment, const ProgramRun *run, const char *secret)
{
    if (run->clock)
        return run->clock;
    for (guint i = 0; i < run->checks->len; i++) {
        if (((const OutputCheck *)run->checks->pdata[i])->expected_source == EXPECTED_STORED)
            secret = NULL;
    }
    return FIRST_CLOCK +
           (int64_t)(assignment_make_seed(assignment, secret, run->name) % CLOCK_RANGE);
}

bool program_profile_is_marked(const Assignment *assignment)
{
    return assignment->rules->len > 0 || assignment->performance_marks > 0;
}
