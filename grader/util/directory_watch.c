#include "util/directory_watch.h"
#include "util/arithmetic.h"
#include "util/fs.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#define MAX_SUBDIRECTORIES 64 // a user's watches are limited, and an editor needs them too

DirectoryWatch directory_watch_start(const char *directory)
{
    const uint32_t events = IN_CLOSE_WRITE | IN_MOVED_TO | IN_ONLYDIR;
    const DirectoryWatch watch = {inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    inotify_add_watch(watch.fd, directory, events);
    g_auto(GStrv) names = directory_list(directory, NULL);
    unsigned count = 0;
    for (GStrv name = names; name && *name && count < MAX_SUBDIRECTORIES; name++) {
        g_autofree char *path = g_build_filename(directory, *name, NULL);
        count += inotify_add_watch(watch.fd, path, events) >= 0;
    }
    return watch;
}

void directory_watch_wait(const DirectoryWatch *watch, int timeout_milliseconds)
{
    poll(&(struct pollfd){watch->fd, POLLIN}, 1, timeout_milliseconds);
    char events[4 * KIB];
    while (read(watch->fd, events, sizeof events) > 0)
        continue;
}

void directory_watch_clear(DirectoryWatch *watch)
{
    if (watch->fd >= 0)
        close(watch->fd);
    watch->fd = -1;
}
