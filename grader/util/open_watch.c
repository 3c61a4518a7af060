#include "util/open_watch.h"
#include "util/arithmetic.h"
#include "util/error.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

struct OpenWatch {
    int fd;
    GHashTable *directories; // maps a watch descriptor to its path
};

OpenWatch *open_watch_new(GError **error)
{
    const int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0) {
        error_set_errno(error, "cannot watch files with inotify");
        return NULL;
    }
    OpenWatch *watch = g_new(OpenWatch, 1);
    *watch = (OpenWatch){fd, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return watch;
}

void open_watch_free(OpenWatch *watch)
{
    close(watch->fd);
    g_hash_table_unref(watch->directories);
    g_free(watch);
}

bool open_watch_add_directory(OpenWatch *watch, const char *directory, GError **error)
{
    const int descriptor = inotify_add_watch(watch->fd, directory, IN_OPEN);
    if (descriptor < 0)
        return error_set_errno(error, "cannot watch %s", directory);
    g_hash_table_insert(watch->directories, GINT_TO_POINTER(descriptor), g_strdup(directory));
    return true;
}

bool open_watch_collect(const OpenWatch *watch, GHashTable *paths, GError **error)
{
    alignas(struct inotify_event) char events[4 * KIB];
    ssize_t size;
    while ((size = read(watch->fd, events, sizeof events)) > 0) {
        for (const char *next = events; next < events + size;) {
            const struct inotify_event *event = (const void *)next;
            next += sizeof *event + event->len;
            if (event->mask & IN_Q_OVERFLOW)
                return error_set(error, ERROR_SYSTEM, "too many files were opened to list them");
            const char *directory =
                g_hash_table_lookup(watch->directories, GINT_TO_POINTER(event->wd));
            if (event->len > 0 && !(event->mask & IN_ISDIR))
                g_hash_table_add(paths, g_build_filename(directory, event->name, NULL));
        }
    }
    return errno == EAGAIN || error_set_errno(error, "cannot read which files were opened");
}
