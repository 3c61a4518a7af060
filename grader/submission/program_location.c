#include "submission/program_location.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "submission/identify.h"
#include "submission/program_names.h"
#include "util/fs.h"

#define MIN_DISTINCTIVE_LENGTH 8

// Each part of a homework has its own directory, so there the top is the least likely of these.
enum { RANK_HOMEWORK_TOP = 1, RANK_OWN_NAME = 2, RANK_TOP = 3, RANK_DIRECTORY = 4 };

// Removes the last components of `directory`, which has a final slash, if they are `suffix`.
static bool strip_directory(char *directory, const char *suffix)
{
    g_autofree char *with_slash = g_strconcat(suffix, "/", NULL);
    const bool has_suffix = suffix[0] && path_ends_with(directory, with_slash);
    if (has_suffix)
        directory[strlen(directory) - strlen(with_slash)] = '\0';
    return has_suffix;
}

static bool is_staff_path(const ProgramManifest *manifest, const char *path)
{
    if (strchr(path, '/') == NULL)
        return false;
    return g_hash_table_contains(manifest->staff_sources, path) ||
           is_staff_path(manifest, strchr(path, '/') + 1);
}

ProgramLocation program_locate(const Manifest *manifest, const char *prefix, const char *path)
{
    const char *slash = strrchr(path, '/');
    ProgramLocation location = {g_strndup(path, slash ? (size_t)(slash + 1 - path) : 0)};
    g_autofree char *main_directory = g_path_get_dirname(manifest->file);
    strip_directory(location.root, main_directory);
    g_autofree char *outer = g_strdup(location.root);
    const bool is_directory = strip_directory(outer, manifest->program->directory);
    g_autofree char *full_outer = g_strconcat(prefix, outer, NULL);
    const DirectoryOwner owner = directory_get_owner(manifest, full_outer);
    const bool is_homework = manifest->other_part_files && manifest->other_part_files[0];
    location.rank = is_directory ? RANK_DIRECTORY : 0;
    if (!outer[0] && !(is_homework && owner == DIRECTORY_OWN))
        location.rank += is_homework ? RANK_HOMEWORK_TOP : RANK_TOP;
    else if (owner == DIRECTORY_OWN)
        location.rank += RANK_OWN_NAME;
    location.is_named = is_directory || owner == DIRECTORY_OWN;
    location.is_foreign =
        owner == DIRECTORY_FOREIGN || is_staff_path(manifest->program, path) ||
        g_hash_table_contains(manifest->program->staff_sources, path + strlen(location.root));
    return location;
}

char *program_find_enclosing_directory(const Manifest *manifest, const char *directory)
{
    g_autofree char *name = g_path_get_basename(manifest->file);
    g_autofree char *absolute = g_canonicalize_filename(directory, NULL);
    g_autofree char *root = g_strconcat(absolute, "/", NULL);
    g_autofree char *main_directory = g_path_get_dirname(manifest->file);
    return g_strdup(directory_contains(directory, name) && strip_directory(root, main_directory)
                        ? root
                        : directory);
}

static GHashTable *collect_distinctive_lines(const char *text)
{
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        if (strlen(g_strstrip(*line)) >= MIN_DISTINCTIVE_LENGTH)
            g_hash_table_add(set, g_strdup(*line));
    }
    return set;
}

double text_measure_resemblance(const char *text, const char *skeleton)
{
    g_autoptr(GHashTable) lines = collect_distinctive_lines(text);
    g_autoptr(GHashTable) skeleton_lines = collect_distinctive_lines(skeleton ? skeleton : "");
    g_autoptr(GList) expected = g_hash_table_get_keys(skeleton_lines);
    unsigned shared_count = 0;
    for (const GList *line = expected; line; line = line->next)
        shared_count += g_hash_table_contains(lines, line->data) != FALSE;
    return expected ? (double)shared_count / g_hash_table_size(skeleton_lines) : 0;
}

double program_measure_rival_resemblance(const Manifest *manifest, const char *path,
                                         const char *text)
{
    const bool is_renamed = !path_is_copy_of(path, manifest->file);
    double highest = -1;
    for (size_t i = 0; manifest->other_part_files && manifest->other_part_files[i]; i++) {
        const char *file = manifest->other_part_files[i];
        if (is_renamed && path_is_copy_of(path, file))
            return G_MAXDOUBLE;
        if (is_renamed ? paths_have_same_suffix(path, file) : path_is_copy_of(path, file))
            highest =
                MAX(highest, text_measure_resemblance(text, manifest->other_part_skeletons[i]));
    }
    return highest;
}
