// Adds values to a checksum, each with a delimiter, so that two sequences cannot collide.
#pragma once

#include <glib.h>

void checksum_add_string(GChecksum *checksum, const char *text);
void checksum_add_printf(GChecksum *checksum, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Adds the C tokens of `text`, so that comments and white space have no effect.
void checksum_add_tokens(GChecksum *checksum, const char *text);
// Fails if `path` is unreadable.
bool checksum_add_file_contents(GChecksum *checksum, const char *path, GError **error);
