#include "sandbox/workspace.h"
#include "sandbox/confine.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/subprocess.h"
#include "util/tempdir.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAVED_DIRECTORY "saved"

static bool create_directory(int parent, const char *path, mode_t mode, uid_t user)
{
    return mkdirat(parent, path, mode) == 0 && fchmodat(parent, path, mode, 0) == 0 &&
           (geteuid() != 0 || fchownat(parent, path, user, user, 0) == 0);
}

Workspace *workspace_new(GError **error)
{
    unsigned number;
    char *root = tempdir_create_numbered(RESERVED_UID_COUNT, &number, error);
    if (!root)
        return NULL;
    g_autoptr(Workspace) workspace = g_new(Workspace, 1);
    *workspace = (Workspace){root, g_build_filename(root, "work", NULL),
                             g_build_filename(root, "tools", NULL),
                             geteuid() == 0 ? FIRST_RESERVED_UID + number : geteuid(),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autofree char *saved = g_build_filename(root, SAVED_DIRECTORY, NULL);
    if (chmod(root, 0711) == 0 &&
        create_directory(AT_FDCWD, workspace->directory, 0700, workspace->user) &&
        create_directory(AT_FDCWD, workspace->tools, 0755, 0) &&
        create_directory(AT_FDCWD, saved, 0700, 0))
        return g_steal_pointer(&workspace);
    error_set_errno(error, "cannot create a workspace in %s", root);
    return NULL;
}

// A command can leave directories that their owner may not write, or that are deeper than PATH_MAX.
static bool remove_tree(const char *path, GError **error)
{
    path_remove_recursively(path);
    return access(path, F_OK) != 0 ||
           (subprocess_run((const char *const[]){"chmod", "-R", "u+rwx", path, NULL}, error) &&
            subprocess_run((const char *const[]){"rm", "-rf", path, NULL}, error));
}

void workspace_free(Workspace *workspace)
{
    remove_tree(workspace->root, NULL);
    g_free(workspace->root);
    g_free(workspace->directory);
    g_free(workspace->tools);
    g_hash_table_unref(workspace->symbolizer_outputs);
    g_free(workspace);
}

// Returns a descriptor of the directory that contains the last of `names`, or -1.
static int open_parent(const Workspace *workspace, GStrv names, bool creates)
{
    const int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int directory = open(workspace->directory, flags);
    for (; directory >= 0 && names[0] && names[1]; names++) {
        const int parent = directory;
        if (creates) {
            unlinkat(parent, *names, 0); // fails for a directory
            create_directory(parent, *names, 0700, workspace->user);
        }
        directory = g_str_equal(*names, "..") ? -1 : openat(parent, *names, flags);
        close(parent);
    }
    return directory;
}

static int open_file(const Workspace *workspace, const char *path, int flags, mode_t mode)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    const int parent = names[0] ? open_parent(workspace, names, flags & O_CREAT) : -1;
    if (parent < 0)
        return -1;
    const char *name = names[g_strv_length(names) - 1];
    if (flags & O_CREAT)
        unlinkat(parent, name, 0);
    const int fd = openat(parent, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, mode);
    close(parent);
    return fd;
}

bool workspace_write_file(const Workspace *workspace, const char *path, GBytes *bytes,
                          bool is_executable, GError **error)
{
    const int fd =
        open_file(workspace, path, O_WRONLY | O_CREAT | O_EXCL, is_executable ? 0700 : 0600);
    FILE *stream = fd >= 0 ? fdopen(fd, "w") : NULL;
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    bool is_written = stream && (size == 0 || fwrite(data, size, 1, stream) == 1) &&
                      (geteuid() != 0 || fchown(fd, workspace->user, workspace->user) == 0);
    is_written &= stream && fclose(stream) == 0;
    return is_written || error_set_errno(error, "cannot write %s in the workspace", path);
}

GBytes *workspace_read_file(const Workspace *workspace, const char *path, size_t limit)
{
    const int fd = open_file(workspace, path, O_RDONLY, 0);
    if (fd < 0)
        return NULL;
    GBytes *bytes = fd_read_start(fd, limit);
    close(fd);
    return bytes;
}

bool workspace_save(const Workspace *workspace, GError **error)
{
    g_autofree char *saved = g_build_filename(workspace->root, SAVED_DIRECTORY, "work", NULL);
    return rename(workspace->directory, saved) == 0 ||
           error_set_errno(error, "cannot save %s", workspace->directory);
}

bool workspace_restore(const Workspace *workspace, GError **error)
{
    g_autofree char *saved = g_build_filename(workspace->root, SAVED_DIRECTORY, "work", NULL);
    return remove_tree(workspace->directory, error) &&
           subprocess_run((const char *const[]){"cp", "-a", saved, workspace->directory, NULL},
                          error);
}
