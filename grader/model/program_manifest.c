#include "model/program_manifest.h"
#include "model/sources.h"

#include <fnmatch.h>

void program_manifest_free(ProgramManifest *manifest)
{
    g_free(manifest->directory);
    g_strfreev(manifest->required);
    g_strfreev(manifest->optional);
    g_strfreev(manifest->staff_paths);
    g_clear_pointer(&manifest->skeleton, sources_free);
    g_clear_pointer(&manifest->staff_sources, g_hash_table_unref);
    g_free(manifest);
}

bool text_defines_main(const char *text)
{
    return g_regex_match_simple("^[ \\t]*((int|void|auto)\\s+)?main\\s*\\(", text,
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

bool path_is_pattern(const char *text)
{
    return strpbrk(text, "*?[") != NULL;
}

static bool match_components(char *const *path, char *const *pattern)
{
    if (!*path || !*pattern)
        return !*path && !*pattern;
    if (!g_str_equal(*pattern, "**"))
        return fnmatch(*pattern, *path, 0) == 0 && match_components(path + 1, pattern + 1);
    return !pattern[1] || match_components(path, pattern + 1) ||
           match_components(path + 1, pattern);
}

bool path_matches_pattern(const char *path, const char *pattern)
{
    g_auto(GStrv) path_components = g_strsplit(path, "/", -1);
    g_auto(GStrv) pattern_components = g_strsplit(pattern, "/", -1);
    return match_components(path_components, pattern_components);
}

bool path_is_within(const char *path, const char *ancestor)
{
    const size_t length = strlen(ancestor);
    return length == 0 ||
           (g_str_has_prefix(path, ancestor) && (path[length] == '/' || !path[length]));
}

bool path_matches_any_pattern(const char *path, char *const *patterns)
{
    while (*patterns && !path_matches_pattern(path, *patterns))
        patterns++;
    return *patterns != NULL;
}

bool program_manifest_accepts(const ProgramManifest *manifest, const char *path)
{
    if (g_strv_contains((const char *const *)manifest->required, path) ||
        g_strv_contains((const char *const *)manifest->optional, path))
        return true;
    for (GStrv staff_path = manifest->staff_paths; *staff_path; staff_path++) {
        if (path_is_within(path, *staff_path))
            return false;
    }
    return path_matches_any_pattern(path, manifest->required) ||
           path_matches_any_pattern(path, manifest->optional);
}
