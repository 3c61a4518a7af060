// Builds a submission to a program assignment, confined, in a workspace of its own.
#pragma once

#include "course/assignment.h"
#include "model/sources.h"
#include "sandbox/workspace.h"

#include <glib.h>

typedef struct {
    const Assignment *assignment;
    Workspace *workspace; // saved as the build left it
    Sources *sources;     // the submission's files, and the staff's text files
} ProgramBuild;

// Returns NULL with `error` for an internal error, and otherwise with an error in `findings` if
// `sources` does not build. `assignment` must outlive the result.
ProgramBuild *program_build_new(const Assignment *assignment, const Sources *sources,
                                GPtrArray *findings, GError **error);
void program_build_free(ProgramBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramBuild, program_build_free)

// Returns the path in `build->sources` of the file that a tool calls `reported`, or NULL. Borrowed.
const char *program_build_find_source_path(const ProgramBuild *build, const char *reported);
// Gives each location in one of `build->sources` that file's path and the text of its line. It
// opens no file.
void program_build_resolve_locations(const ProgramBuild *build, GPtrArray *findings);

// `files` is an array of CourseFile.
bool workspace_add_course_files(const Workspace *workspace, const GPtrArray *files, GError **error);
