#include "submission/program_names.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "util/string.h"

#include <limits.h>

#define COPY_SUFFIX_PATTERN                                                                        \
    "(?i)(?<=.)( ?\\(\\d+\\)|-\\d+|-[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})+"       \
    "(?=(\\.[^-.]*)*\\z)"

static void add_known_path(GPtrArray *paths, char *path)
{
    if (!path_is_pattern(path) && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, path);
}

GPtrArray *program_list_known_paths(const ProgramManifest *manifest)
{
    GPtrArray *paths = g_ptr_array_new();
    for (GStrv path = manifest->required; *path; path++)
        add_known_path(paths, *path);
    for (GStrv path = manifest->optional; *path; path++)
        add_known_path(paths, *path);
    g_autoptr(GList) skeleton_paths = sources_list_paths(manifest->skeleton);
    for (const GList *path = skeleton_paths; path; path = path->next)
        add_known_path(paths, path->data);
    return paths;
}

static const char *get_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_same_or_text_name(const char *name, const char *known_name)
{
    const size_t length = strlen(known_name);
    return g_ascii_strncasecmp(name, known_name, length) == 0 &&
           (!name[length] || g_ascii_strcasecmp(name + length, ".txt") == 0);
}

bool path_is_copy_of(const char *path, const char *known_path)
{
    const char *name = get_base_name(path);
    const char *known_name = get_base_name(known_path);
    if (g_ascii_strncasecmp(name, known_name, strcspn(known_name, ".")) != 0)
        return false;
    g_autofree char *stripped = string_replace_matches(name, COPY_SUFFIX_PATTERN, "");
    return is_same_or_text_name(name, known_name) || is_same_or_text_name(stripped, known_name);
}

bool paths_have_same_suffix(const char *path, const char *other_path)
{
    const char *suffix = strrchr(get_base_name(path), '.');
    const char *other_suffix = strrchr(get_base_name(other_path), '.');
    return suffix && other_suffix && g_ascii_strcasecmp(suffix, other_suffix) == 0;
}

void text_collect_file_names(const char *text, GHashTable *names)
{
    for (const char *start = text; (start = strpbrk(start, "\"</"));) {
        const size_t length = strcspn(++start, "\"</>\n");
        if ((start[length] == '"' || start[length] == '>') && length <= NAME_MAX &&
            memchr(start, '.', length))
            g_hash_table_add(names, g_strndup(start, length));
    }
}
