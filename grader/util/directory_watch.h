// Waits until a file is saved. Events can be lost, as between a container and its host on macOS or
// Windows, so the caller must look for changes after a timeout too.
#pragma once

#include <glib.h>

typedef struct {
    int fd; // -1 if the system gives no events
} DirectoryWatch;

// Watches `directory` and the directories directly in it.
DirectoryWatch directory_watch_start(const char *directory);
// Returns when a file has been saved since the previous call, or after `timeout_milliseconds`.
void directory_watch_wait(const DirectoryWatch *watch, int timeout_milliseconds);
void directory_watch_clear(DirectoryWatch *watch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DirectoryWatch, directory_watch_clear)
