// Builds a host program from its source with clang, with debug information and with checks of its
// accesses to memory that a pending command uses.
#pragma once

#include <glib.h>

// Whether `path` has the suffix of a C, C++ or CUDA source file.
bool host_is_source(const char *path);

// Adds the flags with which clang accepts the C or C++ that GCC accepts.
void host_add_language_flags(GStrvBuilder *command, bool is_cxx);
// Adds the flags that compile host code. Flags that the caller adds later take precedence.
void host_add_compile_flags(GStrvBuilder *command);
// Adds the flags that link objects compiled with host_add_compile_flags().
void host_add_link_flags(GStrvBuilder *command);
// Like host_add_link_flags(), for a copy of clgrade's libraries in `directory`.
void host_add_link_flags_for(GStrvBuilder *command, const char *directory);
// Adds a `compile-error` for each error in the `diagnostics` of a failed clang or linker, and at
// least one. It opens no file, so the findings have no source lines.
void host_add_compile_errors(const char *diagnostics, GPtrArray *findings);

// Builds the executable `output_path` from a C or C++ `source_path`, and may write other files
// beside it. Adds to `findings` if the source does not build. Fails with `error` only if the
// compiler cannot run.
bool host_build_program(const char *source_path, const char *output_path, GPtrArray *findings,
                        GError **error);
