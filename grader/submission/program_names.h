// Maps the names that browsers, LMSs and students give to files back to a program's own paths.
#pragma once

#include "model/program_manifest.h"

#include <glib.h>

// Returns the paths that the assignment names, or that its skeleton has and students submit: the
// main file first. The array borrows them from `manifest`.
GPtrArray *program_list_known_paths(const ProgramManifest *manifest);

// Whether the base name of `path` is that of `known_path` in any letter case, or is a copy's name
// such as "main (1).c", "main-1.c" or "main.c.txt".
bool path_is_copy_of(const char *path, const char *known_path);

// Whether both paths have the same suffix, in any letter case.
bool paths_have_same_suffix(const char *path, const char *other_path);

// Adds to the set `names` each base name at the end of a string or an #include in `text`.
void text_collect_file_names(const char *text, GHashTable *names);
