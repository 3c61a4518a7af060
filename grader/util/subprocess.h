// Runs a trusted system program to its end.
#pragma once

#include <glib.h>

// Discards the program's stdout, and sets `*diagnostics`, which the caller frees, to its stderr if
// it fails and to NULL if it exits with 0. Sets `error` only if the program cannot run.
bool subprocess_collect_failure(const char *const *command, char **diagnostics, GError **error);
// Fails with the program's stderr as an ERROR_SYSTEM unless it exits with 0.
bool subprocess_run(const char *const *command, GError **error);
