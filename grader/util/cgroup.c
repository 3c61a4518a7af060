#include "util/cgroup.h"
#include "util/arithmetic.h"

#include <glib.h>
#include <stdint.h>

// Returns the limit of the cgroup in `directory`, or SIZE_MAX for none.
typedef size_t (*LimitReader)(const char *directory, bool is_version_2);

// Returns the positive number at `index` among the words of a file, or SIZE_MAX if there is none.
static size_t read_number(const char *directory, const char *file_name, unsigned index)
{
    g_autofree char *path = g_build_filename(directory, file_name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return SIZE_MAX;
    g_auto(GStrv) words = g_strsplit(g_strstrip(text), " ", -1);
    guint64 number;
    // "max" and "-1" mean no limit.
    return index < g_strv_length(words) &&
                   g_ascii_string_to_unsigned(words[index], 10, 1, SIZE_MAX, &number, NULL)
               ? number
               : SIZE_MAX;
}

// `hierarchy` is empty for version 2. Inside a container only some of the ancestors exist.
static size_t read_inherited_limit(const char *root, const char *hierarchy, const char *path,
                                   LimitReader read_limit)
{
    g_autofree char *directory = g_build_filename(root, "sys/fs/cgroup", hierarchy, path, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    const size_t own = read_limit(directory, !hierarchy[0]);
    const size_t inherited = g_str_equal(parent, path)
                                 ? SIZE_MAX
                                 : read_inherited_limit(root, hierarchy, parent, read_limit);
    return MIN(own, inherited);
}

static bool find_limit(const char *root, const char *controller, LimitReader read_limit,
                       size_t *limit)
{
    *limit = SIZE_MAX;
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); // id, controllers, path
        if (g_strv_length(fields) != 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        if (fields[1][0] && !g_strv_contains((const char *const *)controllers, controller))
            continue;
        const size_t found = read_inherited_limit(root, fields[1], fields[2], read_limit);
        *limit = MIN(*limit, found);
    }
    return true;
}

static size_t read_cpu_quota(const char *directory, bool is_version_2)
{
    const size_t quota = read_number(directory, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota == SIZE_MAX)
        return SIZE_MAX;
    const size_t period = is_version_2 ? read_number(directory, "cpu.max", 1)
                                       : read_number(directory, "cpu.cfs_period_us", 0);
    return period == SIZE_MAX ? SIZE_MAX : divide_up(quota, period);
}

size_t cgroup_get_cpu_quota(const char *root)
{
    size_t quota;
    find_limit(root, "cpu", read_cpu_quota, &quota);
    return quota;
}

static size_t read_memory_limit(const char *directory, bool is_version_2)
{
    return read_number(directory, is_version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
}

bool cgroup_get_memory_limit(const char *root, size_t *limit)
{
    return find_limit(root, "memory", read_memory_limit, limit);
}
