// A virtual file system for clang, which then sees no other file. Its files are temporary files in
// the working directory.
#pragma once

#include <glib.h>

typedef struct Overlay Overlay;

Overlay *overlay_new(void);
void overlay_free(Overlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overlay, overlay_free)

void overlay_add_file(Overlay *overlay, const char *virtual_path, const char *real_path);
// `name` is that of a file in the working directory.
void overlay_add_local_file(Overlay *overlay, const char *virtual_path, const char *name);
bool overlay_add_text(Overlay *overlay, const char *virtual_path, const char *text, GError **error);

// Writes the description that clang's -ivfsoverlay reads to `path`.
bool overlay_save(const Overlay *overlay, const char *path, GError **error);
