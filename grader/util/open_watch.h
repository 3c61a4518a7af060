// Records which files any process opens in a set of directories.
#pragma once

#include <glib.h>

typedef struct OpenWatch OpenWatch;

// Every function that has an `error` fails with ERROR_SYSTEM.
OpenWatch *open_watch_new(GError **error);
void open_watch_free(OpenWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpenWatch, open_watch_free)

// Does not watch the subdirectories of `directory`.
bool open_watch_add_directory(OpenWatch *watch, const char *directory, GError **error);
// Adds the path of each file that was opened since the last call to `paths`, a set that owns its
// strings.
bool open_watch_collect(const OpenWatch *watch, GHashTable *paths, GError **error);
