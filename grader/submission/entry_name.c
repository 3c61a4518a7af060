#include "submission/entry_name.h"
#include "frontend/frontend.h"
#include "submission/archive.h"
#include "util/string.h"

char *entry_get_student_name(const char *directory, const char *entry)
{
    g_autofree char *path = g_build_filename(directory, entry, NULL);
    size_t length = strlen(entry);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return string_replace_matches(entry, "\\.git\\z", "");
    g_autofree char *suffix_pattern =
        g_strdup_printf("(?i)%s(\\.txt)?\\z", frontend_get_suffix_pattern());
    g_autofree char *kernel_stem = string_replace_matches(entry, suffix_pattern, "");
    if (!g_str_equal(kernel_stem, entry))
        return g_steal_pointer(&kernel_stem);
    if (archive_is_named(entry, &length))
        return g_strndup(entry, length);
    // A broken symbolic link is kept, so that it is reported.
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) || strstr(entry, ".launch.y")
               ? NULL
               : string_replace_matches(entry, "\\.git\\z", "");
}
