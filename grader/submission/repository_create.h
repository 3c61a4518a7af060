// Creates a student's own repository.
#pragma once

#include <glib.h>

// Initializes a repository at `path`, and commits all of its files with `message`.
bool repository_create(const char *path, const char *message, GError **error);
