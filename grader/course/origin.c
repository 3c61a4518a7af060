#include "course/origin.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/yaml.h"

#include <stdlib.h>

static bool read_origin(const char *directory, Origin *origin, GError **error)
{
    g_autofree char *path = g_build_filename(directory, ORIGIN_FILE, NULL);
    YamlReader reader;
    YamlNode root = yaml_reader_open(&reader, path);
    yaml_check_keys(&reader, root, KEYS("course", "homework"));
    *origin = (Origin){
        g_strdup(directory),
        g_strdup(yaml_get_string(&reader, yaml_get_value(&reader, root, "course"), NULL)),
        g_strdup(yaml_get_string(&reader, yaml_get_value(&reader, root, "homework"), NULL)),
    };
    return yaml_reader_close(&reader, error);
}

bool origin_find(const char *path, Origin *origin, GError **error)
{
    *origin = (Origin){};
    g_autofree char *directory = realpath(path, NULL);
    while (directory) {
        if (directory_contains(directory, ORIGIN_FILE))
            return read_origin(directory, origin, error);
        if (directory_contains(directory, ".git") || g_str_equal(directory, "/"))
            break;
        g_autofree char *child = directory;
        directory = g_path_get_dirname(child);
    }
    return true;
}

// JSON is valid YAML.
bool origin_save(const char *directory, const char *course, const char *homework, GError **error)
{
    g_autofree char *path = g_build_filename(directory, ORIGIN_FILE, NULL);
    g_autoptr(json_t) json = json_pack("{ss* ss*}", "course", course, "homework", homework);
    return json_object_size(json) == 0 || json_save(json, path, error);
}

// Returns NULL if `root` does not exist.
static char *get_marker_path(const char *root)
{
    g_autofree char *resolved = realpath(root, NULL);
    g_autofree char *digest =
        resolved ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, resolved, -1) : NULL;
    return digest ? g_build_filename(g_get_user_cache_dir(), "clgrade", "courses", digest, NULL)
                  : NULL;
}

void origin_trust_course(const char *root)
{
    g_autofree char *path = get_marker_path(root);
    if (path)
        file_save(path, "", NULL);
}

bool origin_is_course_trusted(const char *root)
{
    g_autofree char *path = get_marker_path(root);
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

void origin_clear(Origin *origin)
{
    g_free(origin->directory);
    g_free(origin->course);
    g_free(origin->homework);
}
