// Identifies the code that produces evidence, for the keys of caches.
#pragma once

#include <glib.h>

// A digest of clgrade's executables, and of the clang, LLVM and built-in library that they use.
// It is computed once, and the string lasts as long as the process.
const char *build_id_get(GError **error);
