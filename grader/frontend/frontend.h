// The table of kernel languages, with what the trusted process needs to know about each: file
// names, type names and sample kernels. Nothing here links LLVM; compiler.h does the compiling.
#pragma once

#include "frontend/interface.h"
#include "model/program.h"

#include <clgrade/harness.h>
#include <glib.h>

const Frontend *frontend_get(Language language);

// Returns the language that the suffix of `path` selects, or LANGUAGE_DEFAULT if none does.
Language path_get_language(const char *path);

// Whether `path` ends with the suffix of any language. The comparison is case-sensitive.
bool path_is_kernel_source(const char *path);

// Whether `path` is named like a kernel source of `language`, in any letter case, or like a renamed
// copy of one, such as "scan.cl.txt".
bool path_resembles_kernel_source(const char *path, Language language);

// Returns `stem`, such as an assignment's name, with the suffix of `language`. The caller frees it.
char *frontend_make_file_name(Language language, const char *stem);

// Returns a regular expression for the suffix of any language, as one non-capturing group that
// includes the dot. The string is interned.
const char *frontend_get_suffix_pattern(void);
