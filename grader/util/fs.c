#include "util/fs.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/string.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GStrv directory_list(const char *path, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, error);
    if (!directory)
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(directory));) {
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

bool directory_contains(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool path_ends_with(const char *path, const char *suffix)
{
    if (strlen(path) < strlen(suffix))
        return false;
    const char *tail = path + strlen(path) - strlen(suffix);
    return g_ascii_strcasecmp(tail, suffix) == 0 && (tail == path || tail[-1] == '/');
}

bool directory_create(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           error_set_errno(error, "cannot create %s", path);
}

bool directory_create_private(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0770) == 0 ||
           error_set_errno(error, "cannot create %s", path);
}

bool file_save_bytes(const char *path, GBytes *bytes, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *old_data = NULL;
    size_t old_size = 0;
    if (file_read(path, size, &old_data, &old_size, NULL) && old_size == size &&
        (size == 0 || memcmp(old_data, data, size) == 0))
        return true;
    return directory_create(directory, error) &&
           g_file_set_contents(path, data ? data : "", (gssize)size, error);
}

bool file_save(const char *path, const char *text, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return file_save_bytes(path, bytes, error);
}

bool file_save_in(const char *directory, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return file_save(path, text, error);
}

// The file is visible before `text` is complete, so this is the last resort. Sets errno on failure.
static bool write_new_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wxe");
    if (!file)
        return false;
    const bool is_written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && is_written)
        return true;
    const int write_errno = errno;
    unlink(path);
    errno = write_errno;
    return false;
}

bool file_create_once(const char *path, const char *text, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *temporary_path = g_strdup_printf("%s.%08x", path, g_random_int());
    if (!file_save(temporary_path, text, error))
        return false;
    // FAT has no hard links, NFS has no RENAME_NOREPLACE, and some FUSE file systems have neither.
    const bool exists =
        link(temporary_path, path) == 0 || errno == EEXIST ||
        renameat2(AT_FDCWD, temporary_path, AT_FDCWD, path, RENAME_NOREPLACE) == 0 ||
        errno == EEXIST || write_new_file(path, text) || errno == EEXIST ||
        error_set_errno(error, "cannot create %s", path);
    unlink(temporary_path);
    return exists;
}

bool file_read(const char *path, size_t limit, char **text, size_t *size, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set_errno(error, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s is not a file", path);
    if ((size_t)status.st_size > limit)
        return error_set(error, ERROR_LIMIT, "%s is over the limit of %zu MiB", path, limit / MIB);
    return g_file_get_contents(path, text, size, error);
}

char *file_read_text(const char *path, size_t limit, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!file_read(path, limit, &bytes, &size, error))
        return NULL;
    if (!string_is_damaged_utf16(bytes, size))
        return string_normalize(bytes, size);
    error_set(error, ERROR_INPUT,
              "%s has a UTF-16 byte-order mark but is not valid UTF-16; save it as UTF-8", path);
    return NULL;
}

bool path_is_private(const char *path)
{
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *parent = g_path_get_dirname(real_path ? real_path : path);
    struct stat status;
    if (real_path && stat(real_path, &status) == 0 && !(status.st_mode & (S_IROTH | S_IXOTH)))
        return true;
    return !g_str_equal(parent, real_path ? real_path : path) && path_is_private(parent);
}

// Does not use /proc, which may not be mounted in a chroot.
const char *get_executable_path(void)
{
    const char *invoked_path = (const char *)getauxval(AT_EXECFN);
    g_autofree char *real_path = realpath(invoked_path, NULL);
    return g_intern_string(real_path ? real_path : invoked_path);
}

char *resolve_executable_relative_path(const char *relative)
{
    g_autofree char *directory = g_path_get_dirname(get_executable_path());
    g_autofree char *base = g_canonicalize_filename(directory, NULL);
    return g_canonicalize_filename(relative, base);
}

GBytes *file_map(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

GBytes *fd_read_start(int fd, size_t limit)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    const size_t size = MIN((size_t)status.st_size, limit);
    char *bytes = g_malloc0(size + 1);
    size_t done = 0;
    for (ssize_t count;
         done < size && (count = pread(fd, bytes + done, size - done, (off_t)done)) > 0;)
        done += (size_t)count;
    return g_bytes_new_take(bytes, done);
}
