#include "executor/opencl/lock.h"
#include "executor/opencl/info.h"
#include "util/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_LOCK_DIRECTORY "/run/lock"

char *device_get_lock_name(const DeviceInfo *info)
{
    // GPUs without a hardware ID are indistinguishable, so those of one model share a lock.
    const char *key = info->is_cpu ? "cpu" : info->hardware_id[0] ? info->hardware_id : info->name;
    return g_strcanon(g_strconcat("clgrade-", key, ".lock", NULL),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '-');
}

// Every job must compute the same path, so it depends on neither the user nor TMPDIR. Slurm can
// give each job a private /tmp, so /run/lock is preferred.
char *device_get_lock_path(const DeviceInfo *info)
{
    struct stat status;
    const bool is_world_writable = stat(SYSTEM_LOCK_DIRECTORY, &status) == 0 &&
                                   (status.st_mode & S_IWOTH) &&
                                   access(SYSTEM_LOCK_DIRECTORY, W_OK) == 0;
    g_autofree char *name = device_get_lock_name(info);
    return g_build_filename(is_world_writable ? SYSTEM_LOCK_DIRECTORY : "/tmp", name, NULL);
}

// Another user may own the file. flock needs only read access, and fs.protected_regular refuses
// O_CREAT on such a file.
static int open_lock_file(const char *path)
{
    const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    const mode_t previous_umask = umask(0);
    const int fd = open(path, flags | O_CREAT | O_EXCL, 0444);
    umask(previous_umask);
    return fd < 0 && errno == EEXIST ? open(path, flags) : fd;
}

void device_acquire_lock(const DeviceInfo *info, bool is_shared, Lock *lock)
{
    static bool has_reported_wait;
    if (info->is_cpu)
        return;
    g_autofree char *path = device_get_lock_path(info);
    const int operation = is_shared ? LOCK_SH : LOCK_EX;
    lock->fd = open_lock_file(path);
    // Grading continues without this lock on a host that has no writable directory for it.
    if (lock->fd < 0 || flock(lock->fd, operation | LOCK_NB) == 0)
        return;
    if (!has_reported_wait)
        (void)fprintf(stderr, "clgrade: waiting for another job on this GPU to release %s\n", path);
    has_reported_wait = true;
    flock(lock->fd, operation);
}
