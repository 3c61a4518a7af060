// Copies one regular file.
#pragma once

#include <glib.h>

// Replaces `to` atomically, and creates its directory if necessary. Fails if `from` is larger than
// 256 MiB.
bool file_copy(const char *from, const char *to, GError **error);
