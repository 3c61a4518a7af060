// Attributes a file to an assignment by its name, its directories and its kernels' names.
#pragma once

#include "model/sources.h"

#include <glib.h>

// Of the candidates from MATCH_UNKNOWN on, only those with the highest value compete.
typedef enum {
    MATCH_NONE,     // not a kernel, or another assignment's
    MATCH_CONFLICT, // it could be this part's or another's
    MATCH_UNKNOWN,  // a kernel that nothing ties to an assignment
    MATCH_POSSIBLE, // in a directory named for the assignment, or so named but without a kernel
    MATCH_LIKELY,   // the file or one of its kernels is named for the assignment
    MATCH_EXACT,    // the manifest's file, in any letter case or subdirectory
} Match;

typedef enum { DIRECTORY_UNKNOWN, DIRECTORY_OWN, DIRECTORY_FOREIGN } DirectoryOwner;

// Attributes `directory`, which is "" or has a final slash, by the assignments' names alone.
DirectoryOwner directory_get_owner(const Manifest *manifest, const char *directory);

typedef struct Identifier Identifier;

// `manifest` must outlive the result.
Identifier *identifier_new(const Manifest *manifest);
void identifier_free(Identifier *identifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Identifier, identifier_free)
// Whether `path` is the manifest's file; see MATCH_EXACT.
bool identifier_is_exact(const Identifier *identifier, const char *path);
// Whether the base name of `path` refers to this assignment.
bool identifier_is_own_name(const Identifier *identifier, const char *path);
// Classifies a file by `path` and `text`, and adds the base names that it includes to the set
// `included_names`, which may be NULL.
Match identifier_match(const Identifier *identifier, const char *path, const char *text,
                       GHashTable *included_names);
