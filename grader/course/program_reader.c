#include "course/program_reader.h"
#include "course/program_layout.h"
#include "course/program_limits.h"
#include "course/program_spec.h"
#include "course/run_settings.h"
#include "model/language.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "util/file_tree.h"
#include "util/fs.h"
#include "util/yaml.h"

#define DEFAULT_EXECUTABLE "program"

static bool is_plain_relative_path(const char *path)
{
    g_autofree char *canonical = g_canonicalize_filename(path, "/");
    return path[0] && g_str_equal(path, canonical + 1);
}

static char *read_directory(YamlReader *reader, YamlNode node, const char *skeleton_root)
{
    const char *text = yaml_get_string(reader, node, ".");
    g_autofree char *directory = program_layout_resolve(&(ProgramLayout){}, text);
    g_autofree char *path = g_build_filename(skeleton_root, text, NULL);
    if (!directory || (node && !g_file_test(path, G_FILE_TEST_IS_DIR)))
        yaml_reader_set_error(reader, node, "'%s' is not a directory in %s", text, skeleton_root);
    return g_strdup(directory ? directory : "");
}

static GStrv read_patterns(YamlReader *reader, YamlNode list)
{
    GStrv patterns = setting_read_list((Setting){reader, list}, NULL);
    for (GStrv pattern = patterns; *pattern; pattern++) {
        if (!is_plain_relative_path(*pattern))
            yaml_reader_set_error(reader, list,
                                  "'%s' must be a relative path without . or .. components, such "
                                  "as src/main.c",
                                  *pattern);
    }
    return patterns;
}

static Language read_language(YamlReader *reader, YamlNode node, const char *main)
{
    Language language = g_str_has_suffix(main, ".cu") ? LANGUAGE_CUDA : LANGUAGE_OPENCL;
    g_autoptr(GError) error = NULL;
    if (node && !language_parse(yaml_get_string(reader, node, ""), &language, &error))
        yaml_reader_set_error(reader, node, "%s", error->message);
    return language;
}

// Returns the workspace paths that `staff` lists.
static GStrv read_staff_paths(YamlReader *reader, YamlNode list, const ProgramLayout *layout,
                              const ProgramManifest *manifest)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    Setting item;
    for (size_t i = 0; (item = setting_get_item((Setting){reader, list}, i)).node; i++) {
        const char *text = yaml_get_string(reader, item.node, "");
        g_autofree char *path = program_layout_resolve(layout, text);
        g_autofree char *source_path = path ? program_layout_find(layout, path, false) : NULL;
        if (!path)
            yaml_reader_set_error(reader, item.node,
                                  "'%s' is outside %s; put the whole tree there, and name the "
                                  "program's subdirectory under 'directory'",
                                  text, layout->skeleton_root);
        else if (!source_path)
            yaml_reader_set_error(reader, item.node, "there is no %s/%s", layout->skeleton_root,
                                  path);
        else if (g_strv_contains((const char *const *)manifest->required, text) ||
                 g_strv_contains((const char *const *)manifest->optional, text))
            yaml_reader_set_error(reader, item.node, "'%s' is both submitted and a staff file",
                                  text);
        else
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static GStrv list_relative_staff_paths(const ProgramSpec *spec)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_auto(GStrv) assignment_files = program_layout_list_assignment_files(&spec->layout);
    g_strv_builder_addv(paths, (const char **)assignment_files);
    for (GStrv path = spec->listed_staff_paths; *path; path++) {
        const char *relative = program_layout_get_relative(&spec->layout, *path);
        if (relative && relative[0])
            g_strv_builder_add(paths, relative);
    }
    return g_strv_builder_end(paths);
}

static bool is_listed_staff_file(const ProgramSpec *spec, const char *workspace_path)
{
    return g_strv_contains((const char *const *)spec->listed_staff_paths, workspace_path);
}

// make would take an object file that was left in the skeleton to be newer than its source.
static void add_staff_files(ProgramSpec *spec, const ProgramManifest *manifest, bool is_default)
{
    if (is_default)
        program_layout_add_files(&spec->layout, "", false, spec->staff_files);
    for (GStrv path = spec->listed_staff_paths; *path; path++)
        program_layout_add_files(&spec->layout, *path, false, spec->staff_files);
    for (guint i = spec->staff_files->len; i-- > 0;) {
        const char *path = ((const CourseFile *)spec->staff_files->pdata[i])->path;
        const char *relative = program_layout_get_relative(&spec->layout, path);
        if ((relative && program_manifest_accepts(manifest, relative)) ||
            (g_str_has_suffix(path, ".o") && !is_listed_staff_file(spec, path)))
            g_ptr_array_remove_index(spec->staff_files, i);
    }
}

static void read_skeleton(YamlReader *reader, YamlNode node, const ProgramLayout *layout,
                          ProgramManifest *manifest)
{
    g_autofree char *root = g_build_filename(layout->skeleton_root, layout->directory, NULL);
    g_auto(GStrv) paths = file_tree_list(root);
    manifest->staff_sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (GStrv path = paths; *path; path++) {
        g_autofree char *full_path = g_build_filename(root, *path, NULL);
        if (!program_manifest_accepts(manifest, *path)) {
            g_hash_table_insert(manifest->staff_sources, g_strdup(*path),
                                g_steal_pointer(&full_path));
            continue;
        }
        g_autoptr(GError) error = NULL;
        g_autofree char *text = file_read_text(full_path, MAX_PROGRAM_BYTES, &error);
        if (text)
            sources_add(manifest->skeleton, *path, text, strlen(text));
        else
            yaml_reader_set_error(reader, node, "%s", error->message);
    }
}

// Returns the main file.
static const char *read_submitted_files(YamlReader *reader, YamlNode section,
                                        ProgramManifest *manifest)
{
    YamlNode list = yaml_require_value(reader, section, "files");
    manifest->required = read_patterns(reader, list);
    manifest->optional = read_patterns(reader, yaml_get_value(reader, section, "optional_files"));
    const char *main = manifest->required[0] ? manifest->required[0] : "";
    if (!main[0] || path_is_pattern(main))
        yaml_reader_set_error(reader, list,
                              "the first of 'files' must be the name of one file, such as main.c");
    return main;
}

ProgramSpec *program_spec_read(YamlReader *reader, YamlNode root, const char *course_root,
                               Manifest *manifest)
{
    YamlNode section = yaml_get_value(reader, root, "program");
    YamlNode executable = yaml_get_value(reader, section, "executable");
    if (executable)
        yaml_reader_set_error(reader, executable, "'executable' belongs under 'defaults'");
    yaml_check_keys(
        reader, section,
        KEYS("language", "directory", "files", "optional_files", "staff", "build", "build_limits"));
    ProgramSpec *spec = g_new0(ProgramSpec, 1);
    ProgramLayout *layout = &spec->layout;
    layout->assignment_root = g_build_filename(course_root, "assignments", manifest->name, NULL);
    layout->skeleton_root = g_build_filename(course_root, "skeletons", manifest->name, NULL);
    layout->reference_root = g_build_filename(course_root, "reference", manifest->name, NULL);
    layout->directory =
        read_directory(reader, yaml_get_value(reader, section, "directory"), layout->skeleton_root);
    spec->directory = layout->directory;

    ProgramManifest *program = manifest->program = g_new0(ProgramManifest, 1);
    manifest->file = read_submitted_files(reader, section, program);
    spec->language = program->language =
        read_language(reader, yaml_get_value(reader, section, "language"), manifest->file);
    program->directory = g_strdup(layout->directory);
    YamlNode staff = yaml_get_value(reader, section, "staff");
    spec->listed_staff_paths = read_staff_paths(reader, staff, layout, program);
    program->staff_paths = list_relative_staff_paths(spec);
    program->skeleton = sources_new(manifest->file);
    read_skeleton(reader, section, layout, program);
    manifest->skeleton = g_hash_table_lookup(program->skeleton->files, manifest->file);
    spec->staff_files = course_files_new();
    add_staff_files(spec, program, !staff);

    spec->build_command =
        g_strdup(yaml_get_string(reader, yaml_get_value(reader, section, "build"), NULL));
    spec->default_executable = g_strdup(yaml_get_string(
        reader, yaml_get_value(reader, yaml_get_value(reader, root, "defaults"), "executable"),
        DEFAULT_EXECUTABLE));
    spec->build_limits = program_limits_read(&(RunSettings){{{reader, section}}}, "build_limits",
                                             &default_build_limits);
    return spec;
}

// Removes the file at `workspace_path`, which may be NULL, or those under it.
static void remove_staff_file(ProgramSpec *spec, const char *workspace_path)
{
    for (guint i = spec->staff_files->len; workspace_path && i-- > 0;) {
        const char *path = ((const CourseFile *)spec->staff_files->pdata[i])->path;
        if (path_is_within(path, workspace_path) && !is_listed_staff_file(spec, path))
            g_ptr_array_remove_index(spec->staff_files, i);
    }
}

static void remove_staff_source(ProgramSpec *spec, const char *source_path)
{
    for (guint i = spec->staff_files->len; source_path && i-- > 0;) {
        const CourseFile *file = spec->staff_files->pdata[i];
        if (g_str_equal(file->source_path, source_path) && !is_listed_staff_file(spec, file->path))
            g_ptr_array_remove_index(spec->staff_files, i);
    }
}

// A script is run as it is, but a binary that was left in the skeleton would keep make from
// building the student's.
static void remove_stale_executable(ProgramSpec *spec, const char *executable)
{
    g_autofree char *path = program_layout_resolve(&spec->layout, executable);
    g_autofree char *source_path = path ? program_layout_find(&spec->layout, path, false) : NULL;
    g_autofree char *text = NULL;
    if (source_path &&
        !(file_read(source_path, MIB, &text, NULL, NULL) && g_str_has_prefix(text, "#!")))
        remove_staff_file(spec, path);
}

void program_spec_remove_run_files(ProgramSpec *spec, const ProgramRun *run)
{
    for (guint i = 0; i < run->data_files->len; i++)
        remove_staff_file(spec, ((const CourseFile *)run->data_files->pdata[i])->path);
    for (guint i = 0; i < run->checks->len; i++) {
        const OutputCheck *check = run->checks->pdata[i];
        g_autofree char *path =
            check->file ? program_layout_resolve(&spec->layout, check->file) : NULL;
        remove_staff_file(spec, path);
        remove_staff_source(spec, check->expected_path);
    }
    remove_staff_file(spec, run->dataset_path);
    remove_staff_source(spec, run->stdin_path);
    remove_staff_source(spec, run->checker_path);
    remove_stale_executable(spec, run->executable);
}
