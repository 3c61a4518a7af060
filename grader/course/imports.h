// Inspects the symbols that a compiled harness imports.
#pragma once

#include <glib.h>

typedef struct {
    // A function whose result depends on more than its arguments and the library's own state.
    bool has_impure_function;
    bool has_data_function; // one of harness.h that reads a data file or a text parameter
} LibraryImports;

// Classifies the imports of the ELF shared library at `path`. A file that cannot be parsed has an
// impure function.
LibraryImports library_read_imports(const char *path);
