#include "util/tempdir.h"
#include "util/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

static char *parent_directory;

static void detach_child(void *)
{
    setsid(); // so that Ctrl-C does not reach the cleanup process
}

static void remove_if_empty(void)
{
    (void)rmdir(parent_directory);
}

// The cleanup process waits on a pipe that stays open until this process and its forks are gone.
static bool create_parent_directory(GError **error)
{
    g_autofree char *path = g_dir_make_tmp("clgrade-XXXXXX", error);
    if (!path)
        return false;
    const char *const cleanup_command[] = {
        "/bin/sh", "-c", "read _; rm -rf \"$0\" || { sleep 1; rm -rf \"$0\"; }", path, NULL};
    int pipe_fd;
    g_spawn_async_with_pipes("/", (GStrv)cleanup_command,
                             (char *[]){(char *)"PATH=/usr/bin:/bin", NULL},
                             G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, detach_child,
                             NULL, NULL, &pipe_fd, NULL, NULL, NULL);
    chmod(path, 0711); // a worker of another user must reach its own directory
    parent_directory = g_canonicalize_filename(path, NULL);
    (void)atexit(remove_if_empty);
    return true;
}

char *tempdir_create(GError **error)
{
    if (!parent_directory && !create_parent_directory(error))
        return NULL;
    g_autofree char *path = g_build_filename(parent_directory, "XXXXXX", NULL);
    return g_mkdtemp(path) ||
                   error_set_errno(error, "cannot create a directory in %s", parent_directory)
               ? g_steal_pointer(&path)
               : NULL;
}

char *tempdir_create_numbered(unsigned number_count, unsigned *number, GError **error)
{
    if (!parent_directory && !create_parent_directory(error))
        return NULL;
    const unsigned first = (unsigned)getpid(); // so that other processes rarely collide
    for (unsigned i = 0; i < number_count; i++) {
        *number = (first + i) % number_count;
        g_autofree char *path = g_strdup_printf("%s/%u", parent_directory, *number);
        if (mkdir(path, 0700) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST)
            break;
    }
    error_set_errno(error, "cannot create a directory in %s", parent_directory);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    (void)remove(path); // continue after a file that cannot be removed
    return 0;
}

void path_remove_recursively(const char *path)
{
    const int max_open_directories = 16;
    if (path)
        nftw(path, remove_entry, max_open_directories, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
