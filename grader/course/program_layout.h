// Finds the course's files for a program assignment. A path in assignment.yaml is relative to the
// program's directory. It names a file of assignments/NAME/, or else of the program's directory in
// skeletons/NAME/. For a hidden case, reference/NAME/ comes before both.
#pragma once

#include <glib.h>

// Of assignments/NAME/ in a kit: the stored runs of the reference solution.
#define EXPECTED_OUTPUT_DIRECTORY "expected-output"

// A file of the course that is copied into the workspace.
typedef struct {
    char *path;        // relative to the workspace's root, without . or .. components
    char *source_path; // in the course
    bool is_executable;
} CourseFile;

// Returns an array that frees its CourseFile elements.
GPtrArray *course_files_new(void);

typedef struct {
    char *assignment_root;
    char *skeleton_root;
    char *reference_root;
    char *directory; // of the program, relative to `skeleton_root` and the workspace; may be ""
} ProgramLayout;

void program_layout_clear(ProgramLayout *layout);

// Returns `path` relative to the workspace's root, which is "", or NULL if it is outside the
// workspace. The caller frees it.
char *program_layout_resolve(const ProgramLayout *layout, const char *path);

// Returns the part of `workspace_path` below the program's directory, or NULL. Borrowed.
const char *program_layout_get_relative(const ProgramLayout *layout, const char *workspace_path);

// Returns `workspace_path` relative to the program's directory. The caller frees it.
char *program_layout_make_relative(const ProgramLayout *layout, const char *workspace_path);

// Returns the course's file or directory for `workspace_path`, or NULL. The reference solution and
// the other variants are never found. The caller frees the result.
char *program_layout_find(const ProgramLayout *layout, const char *workspace_path, bool is_hidden);

// Returns the files of assignments/NAME/, other than those that clgrade itself reads. The caller
// frees them.
GStrv program_layout_list_assignment_files(const ProgramLayout *layout);

// Adds the file at `workspace_path`, or those under it, unless `files` has them.
void program_layout_add_files(const ProgramLayout *layout, const char *workspace_path,
                              bool is_hidden, GPtrArray *files);

// Returns the paths that `pattern` matches, with numbers in ascending order: the directories if
// there are any, and otherwise the files. Only reference/NAME/ is searched if `is_hidden`. The
// caller frees the result.
GStrv program_layout_match(const ProgramLayout *layout, const char *pattern, bool is_hidden,
                           bool *are_directories);
