// Reads the JSON files that `clgrade calibrate` writes.
#pragma once

#include <glib.h>
#include <jansson.h>

// Like json_load_stored(), but sets ERROR_COURSE and explains how to regenerate an invalid file.
bool calibration_file_load(const char *path, int format, json_t **stored, GError **error);
