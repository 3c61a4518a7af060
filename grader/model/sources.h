// The text files of one submission, and the manifest that selects them.
#pragma once

#include "util/arithmetic.h"

#include <glib.h>
#include <jansson.h>

// In `Sources.options`: checks the units without making an executable, so that a function may be
// declared but not defined.
#define OPTION_CHECK_ONLY "-c"

#define MAX_LAUNCH_FILE_BYTES (16 * KIB)

// Paths are relative to the submission's root.
typedef struct {
    char *main;        // the path of the kernel source, or of a program's main file
    GHashTable *files; // maps a path to its text
    char *launch;      // the path of the launch file, which is in `files`; NULL if there is none
    json_t *defines;   // the assignment's macros; may be NULL
    // Of GBytes: the bitcode of a CUDA program's translation units. Unless it is empty, nothing is
    // compiled, and `files` only supplies the lines that findings quote.
    GPtrArray *modules;
    // NULL unless a host program builds this OpenCL source: clang's options, each in one string.
    // Paths are then relative to the program's working directory, or absolute.
    GStrv options;
} Sources;

// What an assignment requires of a submission, and adds to it. Every member except `file` may be
// zero.
typedef struct Manifest {
    const char *file; // the path of the kernel source, relative to the submission's root
    bool own_launch;  // whether the student submits a launch file
    json_t *defines;  // maps a macro's name to its replacement text
    json_t *headers;  // maps a header's file name to its text
    // NULL-terminated: the kernel files of the homework's other parts.
    const char *const *other_part_files;
    const char *const *other_part_skeletons; // parallel to `other_part_files`; "" for none
    const char *name;     // of the assignment; if NULL, only a file called `file` is accepted
    const char *skeleton; // the text of `file` as students receive it
    const char *const *assignment_names; // NULL-terminated: every assignment of the course
    // The same for the assignment's next language. The suffix of `file` gives each one's language.
    struct Manifest *alternative;
    // NULL for a kernel assignment. Otherwise `file` is the program's main file.
    struct ProgramManifest *program;
} Manifest;

// Returns sources without any file.
Sources *sources_new(const char *main);
Sources *sources_copy(const Sources *sources);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

// Adds each file of `other` whose path `sources` does not have.
void sources_merge_files(Sources *sources, const Sources *other);

// Stores a copy of `bytes` with Unix line endings, ASCII spaces and no byte-order mark. Returns
// the copy, which `sources` owns.
const char *sources_add(Sources *sources, const char *path, const char *bytes, size_t size);

// Returns the 1-based `line` of `path`, or NULL if it does not exist. The caller frees it.
char *sources_get_line(const Sources *sources, const char *path, unsigned line);

// Returns the path of each file: the kernel source, then the others in order. The caller frees the
// list, which borrows the paths.
GList *sources_list_paths(const Sources *sources);

// The digest of a student without a submission.
#define NO_SOURCES "none"
