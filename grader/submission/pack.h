// Writes zip archives.
#pragma once

#include <glib.h>

// Packs the files of `directory` into the file `zip`, and marks each as executable. Fails with
// ERROR_SYSTEM if the archive cannot be written.
bool archive_pack(const char *directory, const char *zip, GError **error);
