// The staff's versions of a program assignment's submission, and what a run derives from the
// course.
#pragma once

#include "course/assignment.h"
#include "course/program_layout.h"
#include "course/program_spec.h"
#include "model/sources.h"

#include <glib.h>
#include <stdint.h>

// Whether reference/NAME/`variant`/ exists.
bool program_has_variant(const Assignment *assignment, const char *variant);

// Loads reference/NAME/`variant`/, where `variant` is "solution", "baseline", "alternatives/X" or
// "faults/X". The solution overlays the skeleton's submitted files, and the others overlay the
// solution. Fails with ERROR_COURSE if the directory has no file that students submit.
Sources *program_load_variant(const Assignment *assignment, const char *variant, GError **error);

// Returns the skeleton's submitted files. The caller frees them.
Sources *program_load_skeleton(const Assignment *assignment);

// Returns the sorted variants in `group`, which is "alternatives" or "faults", such as
// "faults/race". The caller frees them.
GStrv program_list_variants(const Assignment *assignment, const char *group);

// Returns the command, for `sh -c` in `spec->directory`, that builds `sources`. The caller frees
// it.
char *program_make_build_command(const ProgramSpec *spec, const Sources *sources);

// Returns `run->clock`, or else a time derived from the run's name and `secret`, which is NULL for
// data that students can reproduce. A run with a stored expected output ignores `secret`.
int64_t program_get_clock(const Assignment *assignment, const ProgramRun *run, const char *secret);

// Whether `assignment` has marks for speed or from rules.
bool program_profile_is_marked(const Assignment *assignment);
