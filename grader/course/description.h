// Locates and reads a course's GPU descriptions, devices/SLUG.json.
#pragma once

#include "model/gpu.h"

#include <glib.h>

// Returns a slug such as "nvidia-h200". The caller frees it.
char *description_make_slug(const char *device_name);

// The caller frees the result.
char *description_get_path(const char *course_root, const char *slug);

// Fails if the file is invalid. A missing file is ERROR_COURSE, unless `slug` names the built-in
// description.
bool description_load(const char *course_root, const char *slug, Gpu *gpu, GError **error);
