#include "submission/class.h"
#include "model/roster.h"
#include "submission/archive.h"
#include "submission/class_source.h"
#include "submission/collection.h"
#include "submission/layout.h"
#include "submission/roster_csv.h"
#include "util/error.h"
#include "util/fs.h"

#include <stdlib.h>

static bool is_same_file(const char *path, const char *other_path)
{
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *other_real_path = realpath(other_path, NULL);
    return real_path && g_strcmp0(real_path, other_real_path) == 0;
}

bool class_validate_source(const char *source, const char *output_directory, GError **error)
{
    if (!g_file_test(source, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_USAGE, "there is no file or directory %s", source);
    return !is_same_file(source, output_directory) ||
           error_set(error, ERROR_USAGE,
                     "the output needs a separate directory, and %s is the source",
                     output_directory);
}

static bool read_source(const ClassSource *from, Roster *roster, GError **error)
{
    // A relative path such as "a:b/ada" would be parsed as an SSH URL.
    g_autofree char *absolute_path = g_canonicalize_filename(from->path, NULL);
    if (g_file_test(absolute_path, G_FILE_TEST_IS_DIR))
        return layout_read_class(absolute_path, false, from, roster, error);
    if (!archive_is_named(from->path, NULL))
        return roster_csv_read(from, roster, error);
    g_autofree char *directory = g_build_filename(from->scratch, "unpacked", NULL);
    return archive_extract(from->path, directory, error) &&
           layout_read_class(directory, true, from, roster, error);
}

Roster *class_read(const ClassSource *from, GError **error)
{
    if (!layout_check_name(from->layout, error))
        return NULL;
    if (directory_contains(from->path, COLLECTION_FILE))
        return collection_read(from->path, error);
    g_autoptr(Roster) roster = roster_new();
    if (!read_source(from, roster, error))
        return NULL;
    if (roster->students->len > 0)
        return g_steal_pointer(&roster);
    error_set(error, ERROR_INPUT,
              "%s contains no submissions; it should have an entry for each student", from->path);
    return NULL;
}
