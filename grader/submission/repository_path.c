#include "submission/repository_path.h"
#include "util/fs.h"

#include <sys/stat.h>

bool repository_is_bare(const char *path)
{
    return directory_contains(path, "HEAD") && directory_contains(path, "objects");
}

bool repository_has_working_files(const char *path)
{
    g_autofree char *entry = g_build_filename(path, ".git", NULL);
    struct stat status;
    return lstat(entry, &status) == 0; // a dangling link counts
}

bool repository_exists(const char *path)
{
    return repository_has_working_files(path) || repository_is_bare(path);
}

char *repository_find(const char *path)
{
    if (repository_exists(path))
        return g_strdup(path);
    g_auto(GStrv) names = directory_list(path, NULL);
    if (!names || g_strv_length(names) != 1)
        return NULL;
    g_autofree char *child = g_build_filename(path, names[0], NULL);
    return !g_file_test(child, G_FILE_TEST_IS_SYMLINK) && repository_exists(child)
               ? g_steal_pointer(&child)
               : NULL;
}
