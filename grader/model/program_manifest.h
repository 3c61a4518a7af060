// The files that students submit for a program assignment.
#pragma once

#include "model/program.h"
#include "model/sources.h"
#include "util/arithmetic.h"

#include <glib.h>

#define MAX_PROGRAM_BYTES (4 * MIB)
#define MAX_PROGRAM_FILES 256

// Paths and patterns are relative to the program's directory.
typedef struct ProgramManifest {
    Language language;
    char *directory;   // of the program in the skeleton; "" for its root
    GStrv required;    // the first is the main file, and is not a pattern
    GStrv optional;    // never NULL
    GStrv staff_paths; // files and directories that are not submitted even if a pattern matches
    Sources *skeleton; // the submitted files as students receive them
    GHashTable *staff_sources; // maps the path of each other file of the skeleton to its real path
} ProgramManifest;

void program_manifest_free(ProgramManifest *manifest);

// Whether a student's file at `path` is part of the submission.
bool program_manifest_accepts(const ProgramManifest *manifest, const char *path);

// Whether the C or C++ source `text` defines main().
bool text_defines_main(const char *text);

// Whether `text` has a wildcard.
bool path_is_pattern(const char *text);
// `*`, `?` and `[...]` match within one component, and `**/` matches any number of directories.
bool path_matches_pattern(const char *path, const char *pattern);
bool path_matches_any_pattern(const char *path, char *const *patterns);
// Whether `path` is `ancestor` or is inside it. Every path is inside "".
bool path_is_within(const char *path, const char *ancestor);
