// What the values of one run of a program are read against: its variables and the course's files.
#pragma once

#include "course/program_layout.h"
#include "course/run_settings.h"

#include <glib.h>

typedef struct {
    const ProgramLayout *layout;
    GHashTable *variables;
    bool is_hidden;
} RunContext;

// Returns the value with its variables replaced, or NULL if it is absent. The caller frees it.
char *run_context_read_text(const RunContext *context, Setting setting);

// Returns the workspace path of the course's file or directory `path`, which is from `setting`.
// Reports an error and returns NULL if the run has no access to one. The caller frees it.
char *run_context_require_path(const RunContext *context, Setting setting, const char *path);

// Returns the course's regular file that `setting` names, or NULL if `setting` is absent or
// invalid. The caller frees it.
char *run_context_read_file(const RunContext *context, Setting setting);
