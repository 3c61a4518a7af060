// Reads the references of git's reftable format, which libgit2 and git before 2.45 cannot open.
// The format is specified in git's Documentation/technical/reftable.
#pragma once

#include <glib.h>

// Applies the stack of tables in `directory` to `references`, which maps a reference's name to a
// hexadecimal object ID or to "ref: NAME". Keys and values are allocated with g_malloc().
bool reftable_read(const char *directory, GHashTable *references, GError **error);
