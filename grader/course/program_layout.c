#include "course/program_layout.h"
#include "model/program_manifest.h"
#include "util/file_tree.h"

#include <glob.h>
#include <string.h>

#define VIRTUAL_ROOT "/\1" // a name that no path uses to come back in
#define GRADER_FILE_PATTERN                                                                        \
    "^(assignment\\.yaml|forecast\\.json|" EXPECTED_OUTPUT_DIRECTORY "/.*)\\z"
#define RESERVED_PATTERN "^(solution|baseline|alternatives|faults|timings|hidden\\.yaml)(/|\\z)"

static void course_file_free(void *data)
{
    CourseFile *file = data;
    g_free(file->path);
    g_free(file->source_path);
    g_free(file);
}

GPtrArray *course_files_new(void)
{
    return g_ptr_array_new_with_free_func(course_file_free);
}

static gboolean has_path(const void *file, const void *path)
{
    return g_str_equal(((const CourseFile *)file)->path, path);
}

void program_layout_clear(ProgramLayout *layout)
{
    g_free(layout->assignment_root);
    g_free(layout->skeleton_root);
    g_free(layout->reference_root);
    g_free(layout->directory);
}

char *program_layout_resolve(const ProgramLayout *layout, const char *path)
{
    g_autofree char *base = g_build_filename(VIRTUAL_ROOT, layout->directory, NULL);
    g_autofree char *resolved = g_canonicalize_filename(path, base);
    if (!path_is_within(resolved, VIRTUAL_ROOT))
        return NULL;
    const char *rest = resolved + strlen(VIRTUAL_ROOT);
    return g_strdup(rest + (rest[0] == '/'));
}

const char *program_layout_get_relative(const ProgramLayout *layout, const char *workspace_path)
{
    if (!path_is_within(workspace_path, layout->directory))
        return NULL;
    const char *rest = workspace_path + strlen(layout->directory);
    return rest + (rest[0] == '/');
}

static char *find_in(const char *root, const char *path)
{
    g_autofree char *candidate = g_build_filename(root, path, NULL);
    return g_file_test(candidate, G_FILE_TEST_EXISTS) ? g_steal_pointer(&candidate) : NULL;
}

static bool is_reserved(const char *relative_path)
{
    return g_regex_match_simple(RESERVED_PATTERN, relative_path, G_REGEX_RAW, 0);
}

static char *find_hidden(const ProgramLayout *layout, const char *workspace_path)
{
    const char *relative = program_layout_get_relative(layout, workspace_path);
    return relative && relative[0] && !is_reserved(relative)
               ? find_in(layout->reference_root, relative)
               : NULL;
}

static char *find_override(const ProgramLayout *layout, const char *workspace_path)
{
    const char *relative = program_layout_get_relative(layout, workspace_path);
    return relative && relative[0] ? find_in(layout->assignment_root, relative) : NULL;
}

char *program_layout_find(const ProgramLayout *layout, const char *workspace_path, bool is_hidden)
{
    char *found = is_hidden ? find_hidden(layout, workspace_path) : NULL;
    if (!found)
        found = find_override(layout, workspace_path);
    return found ? found : find_in(layout->skeleton_root, workspace_path);
}

GStrv program_layout_list_assignment_files(const ProgramLayout *layout)
{
    g_auto(GStrv) paths = file_tree_list(layout->assignment_root);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (GStrv path = paths; *path; path++) {
        if (!g_regex_match_simple(GRADER_FILE_PATTERN, *path, G_REGEX_RAW, 0))
            g_strv_builder_add(kept, *path);
    }
    return g_strv_builder_end(kept);
}

static void add_file(const ProgramLayout *layout, const char *workspace_path, bool is_hidden,
                     GPtrArray *files)
{
    g_autofree char *source_path = program_layout_find(layout, workspace_path, is_hidden);
    if (!source_path || !g_file_test(source_path, G_FILE_TEST_IS_REGULAR) ||
        g_ptr_array_find_with_equal_func(files, workspace_path, has_path, NULL))
        return;
    const CourseFile file = {g_strdup(workspace_path), g_strdup(source_path),
                             file_has_execute_bit(source_path)};
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
}

void program_layout_add_files(const ProgramLayout *layout, const char *workspace_path,
                              bool is_hidden, GPtrArray *files)
{
    add_file(layout, workspace_path, is_hidden, files);
    char *directories[] = {is_hidden ? find_hidden(layout, workspace_path) : NULL,
                           find_override(layout, workspace_path),
                           find_in(layout->skeleton_root, workspace_path)};
    for (size_t i = 0; i < G_N_ELEMENTS(directories); i++) {
        g_autofree char *directory = directories[i];
        g_auto(GStrv) names = directory ? file_tree_list(directory) : NULL;
        for (GStrv name = names; name && *name; name++) {
            g_autofree char *path = g_build_filename(workspace_path, *name, NULL);
            add_file(layout, path, is_hidden, files);
        }
    }
    g_auto(GStrv) names = path_is_within(layout->directory, workspace_path)
                              ? program_layout_list_assignment_files(layout)
                              : NULL;
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(layout->directory, *name, NULL);
        add_file(layout, path, is_hidden, files);
    }
}

// Adds each match under `root`, relative to it, to `directories` or `files`.
static void add_matches(const char *root, const char *pattern, GPtrArray *directories,
                        GPtrArray *files)
{
    g_autoptr(GString) full_pattern = g_string_new(NULL);
    for (const char *cursor = root; *cursor; cursor++)
        g_string_append_printf(full_pattern, "%s%c", strchr("*?[\\", *cursor) ? "\\" : "", *cursor);
    g_string_append_printf(full_pattern, "/%s", pattern);
    glob_t matches = {};
    glob(full_pattern->str, GLOB_MARK, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        const char *match = matches.gl_pathv[i] + strlen(root) + 1;
        const bool is_directory = g_str_has_suffix(match, "/");
        g_autofree char *path = g_strndup(match, strlen(match) - is_directory);
        GPtrArray *paths = is_directory ? directories : files;
        if (!is_reserved(path) && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    globfree(&matches);
}

static int compare_versions(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

GStrv program_layout_match(const ProgramLayout *layout, const char *pattern, bool is_hidden,
                           bool *are_directories)
{
    g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *skeleton = g_build_filename(layout->skeleton_root, layout->directory, NULL);
    add_matches(is_hidden ? layout->reference_root : layout->assignment_root, pattern, directories,
                files);
    if (!is_hidden)
        add_matches(skeleton, pattern, directories, files);
    *are_directories = directories->len > 0;
    GPtrArray *matches = *are_directories ? directories : files;
    g_ptr_array_sort(matches, compare_versions);
    g_ptr_array_add(matches, NULL);
    return (GStrv)g_ptr_array_steal(matches, NULL);
}

char *program_layout_make_relative(const ProgramLayout *layout, const char *workspace_path)
{
    const char *relative = program_layout_get_relative(layout, workspace_path);
    if (relative)
        return g_strdup(relative);
    GString *path = g_string_new("../");
    for (const char *cursor = layout->directory; (cursor = strchr(cursor, '/')); cursor++)
        g_string_append(path, "../");
    return g_string_free(g_string_append(path, workspace_path), FALSE);
}
