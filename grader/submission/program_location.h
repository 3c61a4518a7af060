// Judges from its path and its text whether a main file is that of a program assignment.
#pragma once

#include "model/sources.h"

#include <glib.h>

typedef struct {
    char *root;      // of the program: "" or a path with a final slash
    unsigned rank;   // the higher, the more likely
    bool is_named;   // a directory is named for the assignment, or is its `directory`
    bool is_foreign; // a directory is named for another assignment, or the file is the staff's
} ProgramLocation;

// `path` is that of a possible main file in a tree, which is inside the archives that `prefix`
// names. The caller frees `root`.
ProgramLocation program_locate(const Manifest *manifest, const char *prefix, const char *path);

// Returns the program's directory if `directory` is the subdirectory of it that has the main file,
// and otherwise a copy of `directory`. The caller frees it.
char *program_find_enclosing_directory(const Manifest *manifest, const char *directory);

// Returns the fraction of the distinctive lines of `skeleton`, which may be NULL, that `text` has.
double text_measure_resemblance(const char *text, const char *skeleton);

// Returns the highest resemblance of `text` to another part's file that `path` could be, or -1 if
// there is no such part.
double program_measure_rival_resemblance(const Manifest *manifest, const char *path,
                                         const char *text);
