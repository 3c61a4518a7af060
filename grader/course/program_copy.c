#include "course/program_copy.h"
#include "course/assignment.h"
#include "course/program_files.h"
#include "course/program_layout.h"
#include "course/program_spec.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "util/error.h"
#include "util/file_tree.h"
#include "util/fs.h"

#include <elf.h>
#include <stdlib.h>

#define SECRET_NAME_PATTERN                                                                        \
    "(^|/)((solution|baseline|alternatives|faults)/.*|[^/]*solution[^/]*)"                         \
    "\\.(c|cc|cpp|cxx|cu|cl)\\z|(^|/)hidden\\.yaml\\z"
#define HANDOUT_PATTERN "\\.(md|pdf|html|png|jpe?g|gif|svg)\\z"
// A shorter text could be in a public file by chance.
#define MIN_SECRET_BYTES 64

// Returns the texts of the solution's files that differ from the skeleton's.
static GPtrArray *list_secret_texts(const Assignment *assignment, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    if (!program_has_variant(assignment, "solution"))
        return g_steal_pointer(&texts);
    g_autoptr(Sources) solution = program_load_variant(assignment, "solution", error);
    if (!solution)
        return NULL;
    GHashTable *skeleton_files = assignment->manifest.program->skeleton->files;
    bool has_difference = false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, solution->files);
    for (void *path, *text; g_hash_table_iter_next(&iterator, &path, &text);) {
        const bool differs = g_strcmp0(text, g_hash_table_lookup(skeleton_files, path)) != 0;
        if (differs && strlen(text) >= MIN_SECRET_BYTES)
            g_ptr_array_add(texts, g_strdup(text));
        has_difference |= differs;
    }
    if (!has_difference)
        error_set(error, ERROR_COURSE, "%s is the same as the solution",
                  assignment->program->layout.skeleton_root);
    return has_difference ? g_steal_pointer(&texts) : NULL;
}

static bool is_under_reference(const Assignment *assignment, const char *path)
{
    g_autofree char *reference = g_build_filename(assignment->course->root, "reference", NULL);
    g_autofree char *real_reference = realpath(reference, NULL);
    g_autofree char *real_path = realpath(path, NULL);
    return real_reference && real_path && path_is_within(real_path, real_reference);
}

static bool contains_secret_text(const char *path, const GPtrArray *secret_texts)
{
    g_autofree char *text = file_read_text(path, MAX_PROGRAM_BYTES, NULL);
    for (guint i = 0; text && i < secret_texts->len; i++) {
        if (strstr(text, secret_texts->pdata[i]))
            return true;
    }
    return false;
}

// `workspace_path` is NULL for a file of assignments/NAME/.
static bool has_secret_name(const Assignment *assignment, const char *relative_path,
                            const char *workspace_path)
{
    const char *program_path =
        workspace_path ? program_layout_get_relative(&assignment->program->layout, workspace_path)
                       : NULL;
    const ProgramManifest *manifest = assignment->manifest.program;
    const bool is_named =
        (program_path && g_strv_contains((const char *const *)manifest->required, program_path)) ||
        (workspace_path &&
         g_strv_contains((const char *const *)assignment->program->listed_staff_paths,
                         workspace_path));
    return !is_named && g_regex_match_simple(SECRET_NAME_PATTERN, relative_path,
                                             G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

// An unreadable file counts as empty; copying it reports the error.
static GBytes *map_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
}

static bool require_no_executable(const Assignment *assignment, const ProgramRun *run,
                                  GError **error)
{
    const ProgramLayout *layout = &assignment->program->layout;
    g_autofree char *workspace_path = program_layout_resolve(layout, run->executable);
    g_autofree char *path = program_layout_find(layout, workspace_path, false);
    g_autoptr(GBytes) contents = path ? map_file(path) : NULL;
    return !contents || g_bytes_get_size(contents) < SELFMAG ||
           memcmp(g_bytes_get_data(contents, NULL), ELFMAG, SELFMAG) != 0 ||
           error_set(error, ERROR_COURSE, "%s may be built from the solution; delete it", path);
}

// Adds the course's paths of the files that `run`, which may be NULL, reads or is compared with.
static void add_run_files(const ProgramRun *run, GHashTable *paths)
{
    for (guint i = 0; run && i < run->data_files->len; i++)
        g_hash_table_add(paths, ((const CourseFile *)run->data_files->pdata[i])->source_path);
    for (guint i = 0; run && i < run->checks->len; i++) {
        const OutputCheck *check = run->checks->pdata[i];
        if (check->expected_path)
            g_hash_table_add(paths, check->expected_path);
    }
    if (run && run->stdin_path)
        g_hash_table_add(paths, run->stdin_path);
}

// Returns `source_path` if it is public, or else a public file with its name and contents, or NULL.
static char *find_public_copy(const ProgramLayout *layout, const char *source_path)
{
    if (!path_is_within(source_path, layout->reference_root))
        return g_strdup(source_path);
    g_autofree char *workspace_path =
        program_layout_resolve(layout, source_path + strlen(layout->reference_root) + 1);
    g_autofree char *copy = program_layout_find(layout, workspace_path, false);
    g_autoptr(GBytes) contents = copy ? map_file(source_path) : NULL;
    g_autoptr(GBytes) copy_contents = copy ? map_file(copy) : NULL;
    return copy && g_bytes_equal(contents, copy_contents) ? g_steal_pointer(&copy) : NULL;
}

static bool is_in_public_dataset(const Assignment *assignment, const char *path)
{
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        g_autofree char *dataset =
            test->role == CASE_PUBLIC && test->run->dataset_path
                ? program_layout_find(&assignment->program->layout, test->run->dataset_path, false)
                : NULL;
        if (dataset && path_is_within(path, dataset))
            return true;
    }
    return false;
}

static bool require_no_hidden_data(const Assignment *assignment, GError **error)
{
    g_autoptr(GHashTable) public_paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) hidden_paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < assignment->cases->len; i++) {
        const Case *test = assignment->cases->pdata[i];
        add_run_files(test->run, test->role == CASE_HIDDEN ? hidden_paths : public_paths);
        add_run_files(test->gpu_run, public_paths);
    }
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(hidden_paths), (GCompareFunc)g_strcmp0);
    for (const GList *path = paths; path; path = path->next) {
        g_autofree char *copy = find_public_copy(&assignment->program->layout, path->data);
        if (copy && !g_hash_table_contains(public_paths, copy) &&
            !is_in_public_dataset(assignment, copy))
            return error_set(error, ERROR_COURSE,
                             "%s is used only by hidden cases; move it to reference/%s", copy,
                             assignment->name);
    }
    return true;
}

bool program_require_no_secrets(const Assignment *assignment, GError **error)
{
    g_autoptr(GPtrArray) secret_texts = list_secret_texts(assignment, error);
    if (!secret_texts)
        return false;
    const ProgramLayout *layout = &assignment->program->layout;
    const char *const roots[] = {layout->assignment_root, layout->skeleton_root};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        g_auto(GStrv) paths = file_tree_list(roots[i]);
        for (GStrv path = paths; *path; path++) {
            g_autofree char *full_path = g_build_filename(roots[i], *path, NULL);
            if (is_under_reference(assignment, full_path) ||
                has_secret_name(assignment, *path,
                                roots[i] == layout->skeleton_root ? *path : NULL) ||
                contains_secret_text(full_path, secret_texts))
                return error_set(error, ERROR_COURSE, "%s looks secret; move it to reference/%s",
                                 full_path, assignment->name);
        }
    }
    for (guint i = 0; i < assignment->cases->len; i++) {
        if (!require_no_executable(assignment, ((const Case *)assignment->cases->pdata[i])->run,
                                   error))
            return false;
    }
    return require_no_hidden_data(assignment, error);
}

static bool is_read_by_run(const ProgramRun *run, const char *source_path)
{
    for (guint i = 0; i < run->data_files->len; i++) {
        if (g_str_equal(((const CourseFile *)run->data_files->pdata[i])->source_path, source_path))
            return true;
    }
    return false;
}

// Returns the directory of the repository for a file of assignments/NAME/, or NULL to omit it.
static const char *choose_directory(const Assignment *assignment, const char *path,
                                    const char *source_path)
{
    bool is_handout = g_regex_match_simple(HANDOUT_PATTERN, path, G_REGEX_RAW, 0);
    for (guint i = 0; i < assignment->cases->len; i++) {
        const ProgramRun *run = ((const Case *)assignment->cases->pdata[i])->run;
        if (g_strcmp0(run->checker_path, source_path) == 0)
            return NULL;
        is_handout &= !is_read_by_run(run, source_path);
    }
    return is_handout ? "" : assignment->program->directory;
}

bool program_write_starter(const Assignment *assignment, const char *directory, GError **error)
{
    const ProgramLayout *layout = &assignment->program->layout;
    if (!program_require_no_secrets(assignment, error) || !directory_create(directory, error) ||
        !file_tree_copy(layout->skeleton_root, directory, error))
        return false;
    g_auto(GStrv) paths = program_layout_list_assignment_files(layout);
    for (GStrv path = paths; *path; path++) {
        g_autofree char *original = g_build_filename(layout->assignment_root, *path, NULL);
        const char *subdirectory = choose_directory(assignment, *path, original);
        g_autofree char *copy =
            subdirectory ? g_build_filename(directory, subdirectory, *path, NULL) : NULL;
        // Students get the skeleton's version of a staff file, and the assignment's handout.
        if (copy && (!g_file_test(copy, G_FILE_TEST_EXISTS) || g_str_equal(*path, "README.md")) &&
            !file_copy_with_mode(original, copy, error))
            return false;
    }
    return true;
}
