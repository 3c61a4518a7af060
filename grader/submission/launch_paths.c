#include "submission/launch_paths.h"
#include "util/string.h"

GStrv list_launch_paths(const char *kernel_path)
{
    g_autofree char *stem = string_replace_matches(kernel_path, "\\.[^./]*\\z", "");
    GStrv paths = g_new0(char *, 3);
    paths[0] = g_strconcat(stem, ".launch.yaml", NULL);
    paths[1] = g_strconcat(stem, ".launch.yml", NULL);
    return paths;
}
