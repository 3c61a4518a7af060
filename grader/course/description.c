#include "course/description.h"
#include "course/calibration_file.h"
#include "model/gpu.h"
#include "serialize/gpu.h"
#include "util/error.h"
#include "util/json.h"

char *description_make_slug(const char *device_name)
{
    return g_strcanon(g_ascii_strdown(device_name, -1), G_CSET_a_2_z G_CSET_DIGITS, '-');
}

char *description_get_path(const char *course_root, const char *slug)
{
    g_autofree char *file = g_strconcat(slug, ".json", NULL);
    return g_build_filename(course_root, "devices", file, NULL);
}

bool description_load(const char *course_root, const char *slug, Gpu *gpu, GError **error)
{
    g_autofree char *path = description_get_path(course_root, slug);
    g_autoptr(json_t) stored = NULL;
    if (!calibration_file_load(path, GPU_FORMAT, &stored, error))
        return false;
    *gpu = gpu_get_builtin();
    if (!stored)
        return g_str_equal(slug, GPU_BUILTIN_NAME) ||
               error_set(error, ERROR_COURSE,
                         "there is no %s; 'clgrade calibrate' on that GPU writes it", path);
    if (gpu_from_json(stored, gpu, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}
