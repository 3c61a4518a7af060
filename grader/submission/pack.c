#include "submission/pack.h"
#include "util/error.h"
#include "util/file_tree.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive Writer;
typedef struct archive_entry Entry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, archive_write_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, archive_entry_free)

static bool add_file(Writer *writer, const char *path, GBytes *bytes)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    g_autoptr(Entry) entry = archive_entry_new();
    archive_entry_set_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | 0755);
    archive_entry_set_size(entry, (la_int64_t)size);
    return archive_write_header(writer, entry) >= ARCHIVE_WARN &&
           archive_write_data(writer, data, size) == (la_ssize_t)size;
}

bool archive_pack(const char *directory, const char *zip, GError **error)
{
    g_auto(GStrv) paths = file_tree_list(directory);
    g_autoptr(Writer) writer = archive_write_new();
    archive_write_set_format_zip(writer);
    bool succeeded = archive_write_open_filename(writer, zip) == ARCHIVE_OK;
    for (GStrv path = paths; succeeded && *path; path++) {
        g_autofree char *full_path = g_build_filename(directory, *path, NULL);
        g_autoptr(GMappedFile) file = g_mapped_file_new(full_path, FALSE, error);
        if (!file)
            return false;
        g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
        succeeded = add_file(writer, *path, bytes);
    }
    return (succeeded && archive_write_close(writer) == ARCHIVE_OK) ||
           error_set(error, ERROR_SYSTEM, "cannot write %s: %s", zip,
                     g_strerror(archive_errno(writer)));
}
