#include "util/lock.h"
#include "util/error.h"
#include "util/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool open_lock_file(Lock *lock, const char *path, GError **error)
{
    lock->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    return lock->fd >= 0 || error_set_errno(error, "cannot write %s", path);
}

// Locks a file and not the directory itself, since NFS locks only what is open for writing.
bool lock_directory(Lock *lock, const char *path, GError **error)
{
    g_autofree char *lock_path = g_build_filename(path, ".lock", NULL);
    return directory_create_private(path, error) && open_lock_file(lock, lock_path, error) &&
           (flock(lock->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
            error_set(error, ERROR_SYSTEM, "another clgrade is writing to %s", path));
}

bool lock_wait(Lock *lock, const char *path, bool is_shared, GError **error)
{
    if (!open_lock_file(lock, path, error))
        return false;
    flock(lock->fd, is_shared ? LOCK_SH : LOCK_EX); // some cluster file systems have no locks
    return true;
}

void lock_clear(Lock *lock)
{
    if (lock->fd > 0)
        close(lock->fd);
    lock->fd = 0;
}
