#include "frontend/overlay.h"
#include "util/json.h"

#include <unistd.h>

struct Overlay {
    json_t *roots;
};

Overlay *overlay_new(void)
{
    Overlay *overlay = g_new(Overlay, 1);
    overlay->roots = json_array();
    return overlay;
}

void overlay_free(Overlay *overlay)
{
    json_decref(overlay->roots);
    g_free(overlay);
}

void overlay_add_file(Overlay *overlay, const char *virtual_path, const char *real_path)
{
    json_array_append_new(overlay->roots, json_pack("{ss ss ss}", "type", "file", "name",
                                                    virtual_path, "external-contents", real_path));
}

void overlay_add_local_file(Overlay *overlay, const char *virtual_path, const char *name)
{
    // The link works even where the worker may not enter the directories above its own. A chroot
    // has no /proc.
    const char *link = "/proc/self/cwd";
    g_autofree char *directory =
        g_file_test(link, G_FILE_TEST_EXISTS) ? g_strdup(link) : g_get_current_dir();
    g_autofree char *real_path = g_build_filename(directory, name, NULL);
    overlay_add_file(overlay, virtual_path, real_path);
}

static bool write_text(const char *path, const char *text, GError **error)
{
    unlink(path); // some versions of GLib do not truncate an existing file
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

// Spellings of one file that differ in letter case share a real file, so #pragma once works.
bool overlay_add_text(Overlay *overlay, const char *virtual_path, const char *text, GError **error)
{
    g_autofree char *key = g_ascii_strdown(virtual_path, -1);
    g_autofree char *name =
        g_compute_hmac_for_string(G_CHECKSUM_SHA256, (guchar *)key, strlen(key), text, -1);
    overlay_add_local_file(overlay, virtual_path, name);
    return write_text(name, text, error);
}

bool overlay_save(const Overlay *overlay, const char *path, GError **error)
{
    g_autoptr(json_t) json = json_pack("{si sb sb sO}", "version", 0, "fallthrough", false,
                                       "use-external-names", false, "roots", overlay->roots);
    g_autofree char *description = json_dumps(json, 0);
    return write_text(path, description, error);
}
