#include "course/calibration_file.h"
#include "util/error.h"
#include "util/json.h"

bool calibration_file_load(const char *path, int format, json_t **stored, GError **error)
{
    g_autoptr(GError) local_error = NULL;
    return json_load_stored(path, format, stored, &local_error) ||
           error_set(error, ERROR_COURSE, "%s%s", local_error->message,
                     *stored ? "" : "; delete it and run 'clgrade calibrate'");
}
