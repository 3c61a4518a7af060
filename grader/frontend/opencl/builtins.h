// The compiler built-ins (__builtin_*) that a kernel may use.
#pragma once

// Returns a header that defines each accepted built-in as a macro, and makes __has_builtin true for
// exactly those. The caller frees it.
char *builtins_generate_header(void);
// Whether the built-in `name` remains in the preprocessed text, for the compilers to implement.
bool builtins_is_passed_through(const char *name);
