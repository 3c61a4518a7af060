// Advisory file locks between processes. On a file system without locks, acquiring one succeeds.
#pragma once

#include <glib.h>

// Starts zeroed. It is released by lock_clear(), or when the process ends for any reason.
typedef struct {
    int fd;
} Lock;

// Creates the directory `path` and locks it exclusively, without waiting. Fails with ERROR_SYSTEM
// if another process has the lock or the lock file cannot be opened.
bool lock_directory(Lock *lock, const char *path, GError **error);
// Creates the file `path` and waits for its lock. Fails with ERROR_SYSTEM if it cannot be opened.
bool lock_wait(Lock *lock, const char *path, bool is_shared, GError **error);
void lock_clear(Lock *lock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lock, lock_clear)
