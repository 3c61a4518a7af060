#include "util/file_tree.h"
#include "util/error.h"
#include "util/file_copy.h"

#include <fts.h>
#include <sys/stat.h>

static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

GStrv file_tree_list(const char *root)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autofree char *start = g_canonicalize_filename(root, NULL);
    FTS *tree = fts_open((char *[]){start, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_level == FTS_ROOTLEVEL)
            continue;
        if (entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            g_strv_builder_add(paths, entry->fts_path + strlen(start) + 1);
    }
    if (tree)
        fts_close(tree);
    return g_strv_builder_end(paths);
}

bool file_has_execute_bit(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IXUSR);
}

bool file_copy_with_mode(const char *from, const char *to, GError **error)
{
    if (!file_copy(from, to, error))
        return false;
    struct stat status;
    // Whoever can read the copy can execute it.
    return !file_has_execute_bit(from) ||
           (stat(to, &status) == 0 &&
            chmod(to, (status.st_mode & 0777) | (status.st_mode & 0444) >> 2) == 0) ||
           error_set_errno(error, "cannot make %s executable", to);
}

bool file_tree_copy(const char *from, const char *to, GError **error)
{
    g_auto(GStrv) paths = file_tree_list(from);
    for (GStrv path = paths; *path; path++) {
        g_autofree char *original = g_build_filename(from, *path, NULL);
        g_autofree char *copy = g_build_filename(to, *path, NULL);
        if (!file_copy_with_mode(original, copy, error))
            return false;
    }
    return true;
}
